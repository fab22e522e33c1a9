// One byte a weight. A CPU runs a model as fast as it can read the weights.
import type { Matrix } from "./safetensors.ts"

export const ZERO_LEVEL = 128

/** Each `block` of weights shares a scale, at which the largest of them lies `reach` levels from zero. */
export function quantise(
  values: Float32Array,
  block: number,
  reach: number,
): { levels: Uint8Array; scales: Float32Array } {
  const levels = new Uint8Array(values.length)
  const scales = new Float32Array(values.length / block)
  for (let start = 0; start < values.length; start += block) {
    let largest = 0
    for (let at = start; at < start + block; at++) largest = Math.max(largest, Math.abs(values[at]!))
    const scale = largest / reach || 1
    scales[start / block] = scale
    for (let at = start; at < start + block; at++) levels[at] = values[at]! / scale + ZERO_LEVEL + 0.5
  }
  return { levels, scales }
}

/** Transposed and signed, with a scale for each row. They take seven bits, because AVX2's sums overflow on eight. */
export function quantiseRows({ shape: [rows = 0, columns = 0], values }: Matrix): {
  transposed: Int8Array
  scales: Float32Array
} {
  const { levels, scales } = quantise(values, columns, 63)
  const transposed = new Int8Array(levels.length).map(
    (_, at) => levels[(at % rows) * columns + Math.floor(at / rows)]! - ZERO_LEVEL,
  )
  return { transposed, scales }
}
