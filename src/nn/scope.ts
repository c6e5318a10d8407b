import { SegueError } from '../core/errors.ts';
import type { Random } from '../core/random.ts';
import type { Graph, Value } from './graph.ts';
import { floats, sizeOf, type Tensor, type Weights } from './tensor.ts';

export type Precision = 'float32' | 'int8';

/** The shape of a new parameter, whose values are drawn evenly from `centre ± spread`. */
export interface Initial {
  dims: readonly number[];
  spread?: number;
  centre?: number;
}

/** What a scope needs when its network is being trained. */
interface Training {
  random: Random;
  /** Whether a parameter learns; the others stay as they are. */
  learns(name: string): boolean;
  /** Makes the graph's input for a parameter that learns. */
  track(name: string, dims: readonly number[]): Value;
  /** A vector of uniform noise, new at every step, for dropout. */
  noise: Value;
}

export interface Network {
  graph: Graph;
  weights: Weights;
  precision?: Precision;
  /** The parameters that each run supplies, so that one graph serves several sets of them. */
  supplied?: ReadonlySet<string>;
  training?: Training;
}

/** A place in a network's tree of parameters, which are named and laid out as in PyTorch. */
export class Scope {
  readonly network: Network;
  readonly #prefix: string;

  constructor(network: Network, prefix = '') {
    this.network = network;
    this.#prefix = prefix;
  }

  at(...path: (string | number)[]): Scope {
    return new Scope(this.network, `${this.#prefix}${path.join('.')}.`);
  }

  has(name: string): boolean {
    const { weights, supplied } = this.network;
    return weights.has(this.#prefix + name) || Boolean(supplied?.has(this.#prefix + name));
  }

  /** A parameter's numbers. In training, one that doesn't exist yet is made from `initial`. */
  tensor(name: string, initial?: Initial): Tensor {
    const { weights, training } = this.network;
    const fullName = this.#prefix + name;
    if (!weights.has(fullName) && training && initial) {
      const { dims, spread = 0, centre = 0 } = initial;
      const draw = (): number => centre + spread * (2 * training.random.uniform() - 1);
      weights.set(fullName, floats(Float32Array.from({ length: sizeOf(dims) }, draw), dims));
    }
    const tensor = weights.get(fullName);
    if (!tensor)
      throw new SegueError('model', `The model has no weights named ${fullName}; choose another model.`);
    return tensor;
  }

  /** A parameter in the graph: an input if it is being trained or is supplied, else a constant. */
  parameter(name: string, initial?: Initial): Value {
    const { graph, supplied, training } = this.network;
    const fullName = this.#prefix + name;
    if (supplied?.has(fullName)) return graph.input(fullName, 'float32');
    const tensor = this.tensor(name, initial);
    return training?.learns(fullName) ? training.track(fullName, tensor.dims) : graph.constant(tensor);
  }
}
