// The two graphs that write titles: one reads a prompt, and the other adds a token to each of its beams.
import { Graph } from '../../nn/graph.ts';
import { embedding } from '../../nn/layers.ts';
import { type Precision, Scope } from '../../nn/scope.ts';
import type { Session } from '../../nn/session.ts';
import { floats, int32s, type Tensor, type Weights, zeros } from '../../nn/tensor.ts';
import { END, type Memory, T5, type T5Config } from './t5.ts';

/** A token to add after the one at `parent`, counted over all tokens added so far. The first has none. */
export interface Growth {
  id: number;
  parent?: number;
}

/** Adds tokens to a tree of titles, and gives the log chances [tokens, allowed] of what follows each. */
export type Grow = (growths: readonly Growth[]) => Promise<Tensor>;

export interface Sessions {
  reader: Session;
  stepper: Session;
}

/** An offset that hides a token, as if it came later. */
const HIDDEN = 1;

function outputMemories(graph: Graph, name: string, memories: readonly Memory[]): void {
  memories.forEach(({ keys, values }, layer) => {
    graph.output(`${name}.${layer}.keys`, keys);
    graph.output(`${name}.${layer}.values`, values);
  });
}

/** Only the rows of the head that a chapter allows are ever multiplied: about one in thirty. */
export function readerGraph(weights: Weights, config: T5Config, precision: Precision): Graph {
  const graph = new Graph();
  const scope = new Scope({ graph, weights, precision });
  outputMemories(graph, 'source', new T5(scope, config).encode(graph.input('ids', 'int32', [1, 'length'])));
  graph.output(
    'head',
    embedding(graph.input('allowed', 'int32', ['allowed']), scope.at('lm_head')).transpose(1, 0),
  );
  return graph;
}

/** The beams stand in one row, so they share the prompt's keys and values, and each sees only its own forebears. */
export function stepperGraph(weights: Weights, config: T5Config, precision: Precision): Graph {
  const graph = new Graph();
  const memories = (name: string): Memory[] =>
    Array.from({ length: config.num_decoder_layers }, (_, layer) => {
      const part = (kind: string) =>
        graph.input(`${name}.${layer}.${kind}`, 'float32', [1, config.num_heads, name, config.d_kv]);
      return { keys: part('keys'), values: part('values') };
    });
  const prefix = {
    ids: graph.input('ids', 'int32', [1, 'beams']),
    offsets: graph.input('offsets', 'float32', ['beams', 'tokens']),
    earlier: memories('earlier'),
  };
  const { states, written } = new T5(new Scope({ graph, weights, precision }), config).decode(
    prefix,
    memories('source'),
  );
  const logits = states.matmul(graph.input('head', 'float32', ['width', 'allowed']));
  graph.output('chances', logits.op('Squeeze', [[0]]).op('LogSoftmax'));
  outputMemories(graph, 'written', written);
  return graph;
}

function renamed(
  tensors: Record<string, Tensor>,
  change: (tensor: Tensor) => Tensor,
): Record<string, Tensor> {
  const memories = Object.entries(tensors).filter(([name]) => name.includes('.'));
  return Object.fromEntries(
    memories.map(([name, tensor]) => [name.replace(/^\w+/, 'earlier'), change(tensor)]),
  );
}

/** Reads a prompt's token ids. Chances are shared out among the `allowed` ids alone. */
export async function readPrompt(
  { reader, stepper }: Sessions,
  prompt: readonly number[],
  allowed: readonly number[],
): Promise<Grow> {
  const source = await reader.run({
    ids: int32s([...prompt, END], [1, prompt.length + 1]),
    allowed: int32s(allowed),
  });
  let earlier = renamed(source, ({ dims }) => zeros(dims.with(2, 0)));
  const parents: (number | undefined)[] = [];

  return async (growths) => {
    const first = parents.length;
    parents.push(...growths.map(({ parent }) => parent));
    const offsets = new Float32Array(growths.length * parents.length).fill(HIDDEN);
    for (let beam = 0; beam < growths.length; beam++) {
      let offset = 0;
      for (let token: number | undefined = first + beam; token !== undefined; token = parents[token])
        offsets[beam * parents.length + token] = offset--;
    }
    const outputs = await stepper.run({
      ...source,
      ...earlier,
      ids: int32s(
        growths.map(({ id }) => id),
        [1, growths.length],
      ),
      offsets: floats(offsets, [growths.length, parents.length]),
    });
    earlier = renamed(outputs, (tensor) => tensor);
    return outputs.chances!;
  };
}
