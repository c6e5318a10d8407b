// The few messages of onnx.proto that Segue writes. The numbers are their field numbers.
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { type AnyTensor, bytesOf, type DataType } from './tensor.ts';

/** A fixed length, or a name for one that varies between runs. */
export type Dimension = number | string;

/** Bare numbers are integers; ONNX keeps floats apart. */
type Attribute = number | readonly number[] | string | { float: number } | { graph: OnnxGraph };

export type Attributes = Readonly<Record<string, Attribute>>;

interface OnnxNode {
  /** Such as `Add`, or `com.microsoft.BiasGelu` for one of ONNX Runtime's own. */
  operator: string;
  inputs: string[];
  outputs: string[];
  attributes: Attributes;
}

interface OnnxPort {
  name: string;
  type?: DataType;
  shape?: readonly Dimension[];
}

export interface OnnxGraph {
  inputs: OnnxPort[];
  outputs: OnnxPort[];
  nodes: OnnxNode[];
  constants: Map<string, AnyTensor>;
}

export const ELEMENT_TYPE: Record<DataType, number> = {
  float32: 1,
  uint8: 2,
  int8: 3,
  int32: 6,
  int64: 7,
  float16: 10,
};

/** Windows maps files in steps of this many bytes. Smaller constants stay in the graph. */
const ALIGNMENT = 2 ** 16;
const IR_VERSION = 10;
const OPERATOR_SETS = { '': 21, 'com.microsoft': 1 };

class Message {
  readonly writer = new BinaryWriter();

  integer(field: number, value: number): this {
    this.writer.tag(field, WireType.Varint).int64(value);
    return this;
  }

  float(field: number, value: number): this {
    this.writer.tag(field, WireType.Bit32).float(value);
    return this;
  }

  add(field: number, ...values: (string | Uint8Array | Message)[]): this {
    for (const value of values) {
      this.writer.tag(field, WireType.LengthDelimited);
      if (typeof value === 'string') this.writer.string(value);
      else this.writer.bytes(value instanceof Message ? value.writer.finish() : value);
    }
    return this;
  }
}

function attributeMessage([name, value]: [string, Attribute]): Message {
  const message = new Message().add(1, name);
  if (typeof value === 'number') return message.integer(20, 2).integer(3, value);
  if (typeof value === 'string') return message.integer(20, 3).add(4, value);
  if ('float' in value) return message.integer(20, 1).float(2, value.float);
  if ('graph' in value) return message.integer(20, 5).add(6, graphMessage(value.graph));
  for (const item of value) message.integer(8, item);
  return message.integer(20, 7);
}

function nodeMessage({ operator, inputs, outputs, attributes }: OnnxNode): Message {
  const dot = operator.lastIndexOf('.');
  return new Message()
    .add(1, ...inputs)
    .add(2, ...outputs)
    .add(3, outputs[0]!)
    .add(4, operator.slice(dot + 1))
    .add(5, ...Object.entries(attributes).map(attributeMessage))
    .add(7, operator.slice(0, Math.max(dot, 0)));
}

/** The bytes of a graph's large constants, for a file beside its own. ONNX Runtime maps that, and copies nothing. */
export class WeightFile {
  readonly name: string;
  readonly chunks: Uint8Array[] = [];
  #size = 0;

  constructor(name: string) {
    this.name = name;
  }

  /** Returns where the bytes are, in ONNX's terms. */
  add(bytes: Uint8Array): Record<string, string> {
    const place = { location: this.name, offset: `${this.#size}`, length: `${bytes.length}` };
    const padding = new Uint8Array((ALIGNMENT - (bytes.length % ALIGNMENT)) % ALIGNMENT);
    this.chunks.push(bytes, padding);
    this.#size += bytes.length + padding.length;
    return place;
  }
}

function constantMessage([name, tensor]: [string, AnyTensor], file?: WeightFile): Message {
  const message = new Message();
  for (const length of tensor.dims) message.integer(1, length);
  message.integer(2, ELEMENT_TYPE[tensor.type]).add(8, name);
  const bytes = bytesOf(tensor);
  if (!file || bytes.length < ALIGNMENT) return message.add(9, bytes);
  const entries = Object.entries(file.add(bytes)).map(([key, value]) =>
    new Message().add(1, key).add(2, value),
  );
  return message.add(13, ...entries).integer(14, 1);
}

function portMessage({ name, type, shape }: OnnxPort): Message {
  const message = new Message().add(1, name);
  if (!type) return message;
  const tensorType = new Message().integer(1, ELEMENT_TYPE[type]);
  const dimensions = shape?.map((length) =>
    typeof length === 'number' ? new Message().integer(1, length) : new Message().add(2, length),
  );
  if (dimensions) tensorType.add(2, new Message().add(1, ...dimensions));
  return message.add(2, new Message().add(1, tensorType));
}

function graphMessage(graph: OnnxGraph, file?: WeightFile): Message {
  return new Message()
    .add(1, ...graph.nodes.map(nodeMessage))
    .add(2, 'segue')
    .add(5, ...[...graph.constants].map((constant) => constantMessage(constant, file)))
    .add(11, ...graph.inputs.map(portMessage))
    .add(12, ...graph.outputs.map(portMessage));
}

export function encodeModel(graph: OnnxGraph, file?: WeightFile): Uint8Array {
  const operatorSets = Object.entries(OPERATOR_SETS).map(([domain, version]) =>
    new Message().add(1, domain).integer(2, version),
  );
  return new Message()
    .integer(1, IR_VERSION)
    .add(7, graphMessage(graph, file))
    .add(8, ...operatorSets)
    .writer.finish();
}
