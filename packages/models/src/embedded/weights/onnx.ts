// The little of onnx.proto that it takes to write a model. The numbers are that file's field numbers.
import { PbfWriter } from "pbf"

export const elementTypes = { float32: 1, uint8: 2, int8: 3, int32: 6, int64: 7 } as const
export type ElementType = keyof typeof elementTypes

export const WEIGHTS_FILE = "weights.bin"

export interface Port {
  readonly name: string
  readonly type: ElementType
  /** A word stands for a size that varies. */
  readonly shape: ReadonlyArray<number | string>
}

export interface Constant extends Port {
  readonly shape: ReadonlyArray<number>
  /** The bytes, or their place in the weights file. */
  readonly data: Uint8Array | { readonly offset: number; readonly length: number }
}

export interface Operation {
  /** `com.microsoft.` before the name marks one of ONNX Runtime's own operators. */
  readonly operator: string
  readonly inputs: ReadonlyArray<string>
  readonly outputs: ReadonlyArray<string>
  /** A whole number is written as an integer, and any other as a float. */
  readonly attributes: Readonly<Record<string, number>>
}

export interface Graph {
  readonly inputs: Array<Port>
  readonly outputs: Array<Port>
  readonly constants: Array<Constant>
  readonly operations: Array<Operation>
}

export function encodeModel(graph: Graph): Uint8Array {
  const pbf = new PbfWriter()
  const nested = (field: number, write: () => void): void => pbf.writeMessage(field, write, undefined)

  function writeOperation({ operator, inputs, outputs, attributes }: Operation): void {
    const dot = operator.lastIndexOf(".")
    for (const input of inputs) pbf.writeStringField(1, input)
    for (const output of outputs) pbf.writeStringField(2, output)
    pbf.writeStringField(4, operator.slice(dot + 1))
    if (dot > 0) pbf.writeStringField(7, operator.slice(0, dot))
    for (const [name, value] of Object.entries(attributes)) nested(5, () => writeAttribute(name, value))
  }

  function writeAttribute(name: string, value: number): void {
    pbf.writeStringField(1, name)
    if (Number.isInteger(value)) pbf.writeVarintField(3, value)
    else pbf.writeFloatField(2, value)
    pbf.writeVarintField(20, Number.isInteger(value) ? 2 : 1)
  }

  function writeConstant({ name, type, shape, data }: Constant): void {
    for (const size of shape) pbf.writeVarintField(1, size)
    pbf.writeVarintField(2, elementTypes[type])
    pbf.writeStringField(8, name)
    if (data instanceof Uint8Array) return pbf.writeBytesField(9, data)
    for (const entry of Object.entries({ location: WEIGHTS_FILE, ...data })) nested(13, () => writeEntry(...entry))
    pbf.writeVarintField(14, 1)
  }

  function writeEntry(key: string, value: string | number): void {
    pbf.writeStringField(1, key)
    pbf.writeStringField(2, `${value}`)
  }

  function writePort(port: Port): void {
    pbf.writeStringField(1, port.name)
    nested(2, () => nested(1, () => writeTensorType(port)))
  }

  function writeTensorType({ type, shape }: Port): void {
    pbf.writeVarintField(1, elementTypes[type])
    nested(2, () => {
      for (const size of shape) {
        nested(1, () => (typeof size === "number" ? pbf.writeVarintField(1, size) : pbf.writeStringField(2, size)))
      }
    })
  }

  pbf.writeVarintField(1, 10)
  for (const [domain, version] of Object.entries({ "": 21, "com.microsoft": 1 })) {
    nested(8, () => {
      pbf.writeStringField(1, domain)
      pbf.writeVarintField(2, version)
    })
  }
  nested(7, () => {
    for (const operation of graph.operations) nested(1, () => writeOperation(operation))
    pbf.writeStringField(2, "model")
    for (const constant of graph.constants) nested(5, () => writeConstant(constant))
    for (const input of graph.inputs) nested(11, () => writePort(input))
    for (const output of graph.outputs) nested(12, () => writePort(output))
  })
  return pbf.finish()
}
