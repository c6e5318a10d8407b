import { Random } from '../core/random.ts';
import { Graph, type Value } from './graph.ts';
import { type Precision, Scope } from './scope.ts';
import { type Hardware, Session } from './session.ts';
import { type AnyTensor, floats, type Tensor, type Weights, withoutPrefix, zeros } from './tensor.ts';

/** Declares a network's inputs on the scope's graph, and returns its scalar loss. */
export type Objective = (scope: Scope) => Value;

/** Values for an objective's inputs. */
export type Batch = Record<string, AnyTensor>;

export interface Problem {
  objective: Objective;
  /** Where training starts. Parameters that are missing start at random. */
  weights?: Weights;
  /** Which parameters learn. Default: all. */
  learns?: (name: string) => boolean;
  /** Default: 0.01. */
  weightDecay?: number;
  /** In `int8`, `dense` layers and embeddings run in 8 bits, and only their adapters can learn. */
  precision?: Precision;
  seed: number;
}

const MOMENTUM = 0.9;
const VARIANCE_MOMENTUM = 0.999;
const EPSILON = 1e-8;
const LARGEST_GRADIENT_NORM = 1;
/** A prime, so that dropout's mask doesn't line up with any layer's width. */
const NOISE_LENGTH = 16_381;

/** Builds an objective for training. Its parameters become inputs named `weight/<name>`. */
export function differentiate({
  objective,
  weights: initial,
  learns = () => true,
  precision,
  seed,
}: Problem) {
  const graph = new Graph();
  const weights: Weights = new Map(initial);
  const parameters = new Map<string, Value>();
  const noise = graph.input('noise', 'float32', [NOISE_LENGTH]);
  const track = (name: string, dims: readonly number[]): Value => {
    const value = parameters.get(name) ?? graph.input(`weight/${name}`, 'float32', dims);
    value.needsGradient = true;
    parameters.set(name, value);
    return value;
  };
  const loss = objective(
    new Scope({ graph, weights, precision, training: { random: new Random(seed), learns, track, noise } }),
  );
  const gradients = graph.gradients(loss, [...parameters.values()]);
  graph.output('loss', loss);
  const learners = [...parameters].map(([name, value], index) => ({
    name,
    value,
    gradient: gradients[index]!,
    initial: weights.get(name)!,
  }));
  return { graph, learners };
}

export function dropoutNoise(random: Random): Tensor {
  return floats(Float32Array.from({ length: NOISE_LENGTH }, () => random.uniform()));
}

/** AdamW with clipped gradients. One run of one graph is the forward pass, the backward pass and the update. */
export class Optimiser {
  /** Each learning parameter, and Adam's two averages of its gradient. A checkpoint saves all of it. */
  state: Weights;
  readonly #session: Session;

  private constructor(session: Session, state: Weights) {
    this.#session = session;
    this.state = state;
  }

  static async create(problem: Problem, hardware: Hardware): Promise<Optimiser> {
    const { graph, learners } = differentiate(problem);
    const rate = graph.input('rate', 'float32', []);
    const correctedRate = graph.input('correctedRate', 'float32', []);
    const kept = rate.mul(problem.weightDecay ?? 0.01).complement();
    const squares = learners.map(({ gradient }) => gradient.op('ReduceSumSquare', [], { keepdims: 0 }));
    const excess = graph.op('Sum', squares).op('Sqrt').div(LARGEST_GRADIENT_NORM).op('Max', [1]);

    const state: Weights = new Map();
    const carry = (key: string, initial: Tensor, next: Value): Value => {
      state.set(key, initial);
      graph.output(`next/${key}`, next);
      return next;
    };
    for (const { name, value, gradient, initial } of learners) {
      const average = (kind: string, momentum: number, sample: Value): Value => {
        const old = graph.input(`${kind}/${name}`, 'float32', initial.dims);
        return carry(`${kind}/${name}`, zeros(initial.dims), old.mul(momentum).add(sample.mul(1 - momentum)));
      };
      const clipped = gradient.div(excess);
      const mean = average('mean', MOMENTUM, clipped);
      const deviation = average('variance', VARIANCE_MOMENTUM, clipped.mul(clipped)).op('Sqrt').add(EPSILON);
      carry(`weight/${name}`, initial, value.mul(kept).sub(mean.div(deviation).mul(correctedRate)));
    }
    return new Optimiser(await Session.open(graph.encode(), hardware), state);
  }

  /** The parameters that learn, as they stand. */
  get weights(): Weights {
    return withoutPrefix(this.state, 'weight/');
  }

  /** Takes step number `step`, counted from 1, and returns the loss before it. */
  async step(batch: Batch, step: number, rate: number, random: Random): Promise<number> {
    const correction = Math.sqrt(1 - VARIANCE_MOMENTUM ** step) / (1 - MOMENTUM ** step);
    const outputs = await this.#session.run({
      ...batch,
      ...Object.fromEntries(this.state),
      noise: dropoutNoise(random),
      rate: floats([rate], []),
      correctedRate: floats([rate * correction], []),
    });
    this.state = withoutPrefix(new Map(Object.entries(outputs)), 'next/');
    return outputs.loss!.data[0]!;
  }

  dispose(): Promise<void> {
    return this.#session.dispose();
  }
}
