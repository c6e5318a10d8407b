import {
  type Attributes,
  type Dimension,
  ELEMENT_TYPE,
  encodeModel,
  type OnnxGraph,
  type WeightFile,
} from './onnx.ts';
import { type AnyTensor, type DataType, floats, int64s } from './tensor.ts';

/** A number becomes a float scalar, a list an int64 vector, and `undefined` an omitted input. */
export type Operand = Value | number | readonly number[] | undefined;

/** Turns the loss's gradient for an operation's result into its gradient for one operand. */
export type Pullback = readonly [operand: Operand, gradient: (upstream: Value) => Value];

/**
 * A tensor that a graph will compute. Arithmetic, `matmul`, `reshape` and `transpose` can be
 * differentiated, as long as an operand that needs a gradient isn't broadcast.
 */
export class Value {
  readonly graph: Graph;
  readonly name: string;
  /** Whether it depends on a parameter that is being trained. */
  needsGradient = false;

  constructor(graph: Graph, name: string) {
    this.graph = graph;
    this.name = name;
  }

  /** Applies any ONNX operator with this value as its first input. It records no gradient. */
  op(operator: string, operands: Operand[] = [], attributes: Attributes = {}): Value {
    return this.graph.op(operator, [this, ...operands], attributes);
  }

  /** Says how gradients flow from this result back to its operands. */
  withGradient(...pullbacks: Pullback[]): Value {
    this.graph.record(this, pullbacks);
    return this;
  }

  add(other: Value | number): Value {
    return this.op('Add', [other]).withGradient([this, (up) => up], [other, (up) => up]);
  }

  sub(other: Value | number): Value {
    return this.op('Sub', [other]).withGradient([this, (up) => up], [other, (up) => up.op('Neg')]);
  }

  mul(other: Value | number): Value {
    return this.op('Mul', [other]).withGradient([this, (up) => up.mul(other)], [other, (up) => up.mul(this)]);
  }

  div(other: Value | number): Value {
    const quotient = this.op('Div', [other]);
    return quotient.withGradient(
      [this, (up) => up.div(other)],
      [other, (up) => up.mul(quotient).div(other).op('Neg')],
    );
  }

  /** `1 − this`. */
  complement(): Value {
    return this.graph.op('Sub', [1, this]).withGradient([this, (up) => up.op('Neg')]);
  }

  /** `scale × this × other` over the last two axes, either of them transposed first on request. */
  matmul(other: Value, { flipLeft = false, flipRight = false, scale = 1 } = {}): Value {
    const attributes = { transA: Number(flipLeft), transB: Number(flipRight), alpha: { float: scale } };
    const plain = !flipLeft && !flipRight && scale === 1;
    const product = plain
      ? this.op('MatMul', [other])
      : this.op('com.microsoft.FusedMatMul', [other], attributes);
    return product.withGradient(
      [
        this,
        (up) =>
          flipLeft
            ? other.matmul(up, { flipLeft: flipRight, flipRight: true, scale })
            : up.matmul(other, { flipRight: !flipRight, scale }),
      ],
      [
        other,
        (up) =>
          flipRight
            ? up.matmul(this, { flipLeft: true, flipRight: flipLeft, scale })
            : this.matmul(up, { flipLeft: !flipLeft, scale }),
      ],
    );
  }

  /** In `shape`, 0 keeps that axis's length and −1 takes what is left. */
  reshape(shape: Value | readonly number[]): Value {
    return this.op('Reshape', [shape]).withGradient([this, (up) => up.reshape(this.shape())]);
  }

  transpose(...order: number[]): Value {
    const inverse = order.map((_, axis) => order.indexOf(axis));
    return this.op('Transpose', [], { perm: order }).withGradient([this, (up) => up.transpose(...inverse)]);
  }

  /** The lengths of all axes, or of those from `start` up to `end`. */
  shape(start = 0, end?: number): Value {
    return this.op('Shape', [], end === undefined ? { start } : { start, end });
  }

  cast(type: DataType): Value {
    return this.op('Cast', [], { to: ELEMENT_TYPE[type] });
  }
}

export interface ScanStep {
  state: Value[];
  outputs: Value[];
}

/** Builds one ONNX model, and the gradients of what it computes. */
export class Graph {
  #onnx: OnnxGraph = emptyGraph();
  readonly #constants = this.#onnx.constants;
  readonly #literals = new Map<string, Value>();
  readonly #tape: { result: Value; pullbacks: Pullback[] }[] = [];
  #names = 0;

  input(name: string, type: DataType, shape?: readonly Dimension[]): Value {
    this.#onnx.inputs.push({ name, type, shape });
    return new Value(this, name);
  }

  output(name: string, value: Value): void {
    this.#onnx.nodes.push({ operator: 'Identity', inputs: [value.name], outputs: [name], attributes: {} });
    this.#onnx.outputs.push({ name });
  }

  constant(tensor: AnyTensor): Value {
    const value = new Value(this, this.#newName('constant'));
    this.#constants.set(value.name, tensor);
    return value;
  }

  op(operator: string, operands: Operand[], attributes: Attributes = {}): Value {
    return this.multiOp(operator, operands, 1, attributes)[0]!;
  }

  /** Applies an operator that has `count` results. */
  multiOp(operator: string, operands: Operand[], count: number, attributes: Attributes = {}): Value[] {
    const inputs = operands.map((operand) => this.#nameOf(operand));
    const outputs = Array.from({ length: count }, () => this.#newName(operator));
    this.#onnx.nodes.push({ operator, inputs, outputs, attributes });
    return outputs.map((name) => new Value(this, name));
  }

  /** Runs `step` along the first axis of `sequences`, and returns its outputs stacked in their order. */
  scan(
    initial: Value[],
    sequences: Value[],
    backwards: boolean,
    step: (state: Value[], items: Value[]) => ScanStep,
  ): Value[] {
    const outer = this.#onnx;
    const body = emptyGraph();
    this.#onnx = body;
    const port = (): Value => {
      const name = this.#newName('item');
      body.inputs.push({ name });
      return new Value(this, name);
    };
    const { state, outputs } = step(initial.map(port), sequences.map(port));
    for (const value of [...state, ...outputs]) this.output(this.#newName('result'), value);
    this.#onnx = outer;

    return this.multiOp('Scan', [...initial, ...sequences], state.length + outputs.length, {
      body: { graph: body },
      num_scan_inputs: sequences.length,
      scan_input_directions: sequences.map(() => Number(backwards)),
      scan_output_directions: outputs.map(() => Number(backwards)),
    }).slice(state.length);
  }

  record(result: Value, pullbacks: Pullback[]): void {
    const needed = pullbacks.filter(([operand]) => operand instanceof Value && operand.needsGradient);
    if (needed.length === 0) return;
    result.needsGradient = true;
    this.#tape.push({ result, pullbacks: needed });
  }

  /** Walks the recorded operations backwards, adding the gradient of the scalar `loss` to the graph. */
  gradients(loss: Value, parameters: Value[]): Value[] {
    const found = new Map<Operand, Value>([[loss, this.constant(floats([1], []))]]);
    for (const { result, pullbacks } of this.#tape.toReversed()) {
      const upstream = found.get(result);
      if (!upstream) continue;
      for (const [operand, gradient] of pullbacks) {
        const share = gradient(upstream);
        found.set(operand, found.get(operand)?.add(share) ?? share);
      }
    }
    return parameters.map((parameter) => {
      const gradient = found.get(parameter);
      if (!gradient) throw new Error(`No gradient reaches ${parameter.name}`);
      return gradient;
    });
  }

  /** The bytes of an `.onnx` file. The large constants go into `weights`, if it is given. */
  encode(weights?: WeightFile): Uint8Array {
    return encodeModel(this.#onnx, weights);
  }

  #newName(kind: string): string {
    return `${kind}_${this.#names++}`;
  }

  #nameOf(operand: Operand): string {
    if (operand === undefined) return '';
    if (operand instanceof Value) return operand.name;
    const key = JSON.stringify(operand);
    const literal =
      this.#literals.get(key) ??
      this.constant(typeof operand === 'number' ? floats([operand], []) : int64s(operand));
    this.#literals.set(key, literal);
    return literal.name;
  }
}

function emptyGraph(): OnnxGraph {
  return { inputs: [], outputs: [], nodes: [], constants: new Map() };
}
