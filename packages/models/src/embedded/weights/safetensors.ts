import { closeSync, openSync, readSync } from "node:fs"
import * as Schema from "effect/Schema"

export interface Matrix {
  readonly shape: ReadonlyArray<number>
  readonly values: Float32Array
}

export interface Checkpoint {
  readonly has: (name: string) => boolean
  readonly read: (name: string) => Matrix
  readonly close: () => void
}

const decodeHeader = Schema.decodeSync(Schema.fromJsonString(Schema.Record(Schema.String, Schema.Unknown)))
const decodeEntry = Schema.decodeUnknownSync(
  Schema.Struct({
    dtype: Schema.Literals(["F32", "BF16"]),
    shape: Schema.Array(Schema.Natural),
    data_offsets: Schema.Tuple([Schema.Natural, Schema.Natural]),
  }),
)

/** Reads a `.safetensors` file a tensor at a time, so that the whole never has to fit in memory. */
export function openCheckpoint(file: string): Checkpoint {
  const descriptor = openSync(file, "r")
  function bytes(start: number, end: number): ArrayBuffer {
    const read = new Uint8Array(end - start)
    if (readSync(descriptor, read, 0, read.length, start) < read.length) throw new Error("its weights are cut short")
    return read.buffer
  }

  const data = 8 + new DataView(bytes(0, 8)).getUint32(0, true)
  const header = decodeHeader(new TextDecoder().decode(bytes(8, data)))
  return {
    has: (name) => name in header,
    read: (name) => {
      if (!(name in header)) throw new Error(`its weights lack ${name}`)
      const { dtype, shape, data_offsets: offsets } = decodeEntry(header[name])
      const stored = bytes(data + offsets[0], data + offsets[1])
      return { shape, values: new Float32Array(dtype === "BF16" ? widen(stored) : stored) }
    },
    close: () => closeSync(descriptor),
  }
}

// A bfloat16 is the upper half of a float32.
function widen(halves: ArrayBuffer): ArrayBuffer {
  const words = new Uint32Array(new Uint16Array(halves))
  for (let index = 0; index < words.length; index++) words[index]! <<= 16
  return words.buffer
}
