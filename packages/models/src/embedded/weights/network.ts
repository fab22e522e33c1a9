// Builds an ONNX graph for bert.ts and llama.ts. Each method adds to it, and gives the name of the value that it makes.
import { appendFileSync, writeFileSync } from "node:fs"
import path from "node:path"
import { type ElementType, elementTypes, encodeModel, type Graph, type Operation, WEIGHTS_FILE } from "./onnx.ts"
import { quantise, quantiseRows, ZERO_LEVEL } from "./quantise.ts"
import type { Checkpoint, Matrix } from "./safetensors.ts"

export const GRAPH_FILE = "graph.onnx"

/** How many weights share a scale. */
const BLOCK = 32
const PAGE = 4096

export class Network {
  readonly graph: Graph = { inputs: [], outputs: [], constants: [], operations: [] }
  readonly checkpoint: Checkpoint
  readonly #folder: string
  readonly #quantised = new Map<string, { bytes: string; scales: string; rows: number; columns: number }>()
  #names = 0
  #written = 0

  constructor(checkpoint: Checkpoint, folder: string) {
    this.checkpoint = checkpoint
    this.#folder = folder
  }

  input(name: string, type: ElementType, shape: ReadonlyArray<number | string>): string {
    this.graph.inputs.push({ name, type, shape })
    return name
  }

  output(name: string, shape: ReadonlyArray<number | string>): string {
    this.graph.outputs.push({ name, type: "float32", shape })
    return name
  }

  apply(
    operator: string,
    inputs: ReadonlyArray<string>,
    attributes: Operation["attributes"] = {},
    outputs: readonly [string, ...Array<string>] = [this.name()],
  ): string {
    this.graph.operations.push({ operator, inputs, outputs, attributes })
    return outputs[0]
  }

  name(): string {
    return `v${this.#names++}`
  }

  integers(...values: ReadonlyArray<number>): string {
    return this.#constant("int64", [values.length], BigInt64Array.from(values, BigInt))
  }

  floats({ shape, values }: Matrix): string {
    return this.#constant("float32", shape, values)
  }

  weight(name: string): string {
    return this.floats(this.checkpoint.read(name))
  }

  linear(input: string, layer: string): string {
    const { bytes, scales, rows, columns } = this.#quantise(`${layer}.weight`)
    const attributes = { N: rows, K: columns, bits: 8, block_size: BLOCK, accuracy_level: 4 }
    return this.#biased(this.apply("com.microsoft.MatMulNBits", [input, bytes, scales], attributes), layer)
  }

  /** Twice as fast, with one scale for each token and not each block. A language model's states vary too much for it. */
  coarseLinear(input: string, layer: string): string {
    const matrix = this.checkpoint.read(`${layer}.weight`)
    const { transposed, scales } = quantiseRows(matrix)
    const largest = this.apply("ReduceMax", [this.apply("Abs", [input]), this.integers(-1)])
    const product = this.apply("com.microsoft.DynamicQuantizeMatMul", [
      this.apply("Div", [input, largest]),
      this.#constant("int8", matrix.shape.toReversed(), transposed),
      this.floats({ shape: [scales.length], values: scales }),
    ])
    return this.#biased(this.apply("Mul", [product, largest]), layer)
  }

  /** The rows of an embedding table, for ids of shape [batch, length]. */
  lookUp(ids: string, table: string): string {
    const { bytes, scales } = this.#quantise(`${table}.weight`)
    const levels = this.apply("Cast", [this.apply("Gather", [bytes, ids])], { to: elementTypes.float32 })
    const centred = this.apply("Sub", [levels, this.floats({ shape: [], values: Float32Array.of(ZERO_LEVEL) })])
    const scale = this.apply("Unsqueeze", [this.apply("Gather", [scales, ids]), this.integers(3)])
    return this.apply("Reshape", [this.apply("Mul", [centred, scale]), this.integers(0, 0, -1)])
  }

  save(): void {
    writeFileSync(path.join(this.#folder, GRAPH_FILE), encodeModel(this.graph))
  }

  #biased(product: string, layer: string): string {
    return this.checkpoint.has(`${layer}.bias`) ? this.apply("Add", [product, this.weight(`${layer}.bias`)]) : product
  }

  #quantise(name: string): { bytes: string; scales: string; rows: number; columns: number } {
    const known = this.#quantised.get(name)
    if (known) return known
    const { shape, values } = this.checkpoint.read(name)
    const [rows = 0, columns = 0] = shape
    const { levels, scales } = quantise(values, BLOCK, 127)
    const stored = {
      bytes: this.#constant("uint8", [rows, columns / BLOCK, BLOCK], levels),
      scales: this.#constant("float32", [rows, columns / BLOCK], scales),
      rows,
      columns,
    }
    this.#quantised.set(name, stored)
    return stored
  }

  #constant(type: ElementType, shape: ReadonlyArray<number>, values: ArrayBufferView): string {
    const name = this.name()
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength)
    this.graph.constants.push({ name, type, shape, data: bytes.length < PAGE ? bytes : this.#append(bytes) })
    return name
  }

  // Each starts on a page, so that ONNX Runtime can map it rather than read it.
  #append(bytes: Uint8Array): { offset: number; length: number } {
    const offset = this.#written
    const padded = Buffer.concat([bytes], Math.ceil(bytes.length / PAGE) * PAGE)
    appendFileSync(path.join(this.#folder, WEIGHTS_FILE), padded)
    this.#written += padded.length
    return { offset, length: bytes.length }
  }
}
