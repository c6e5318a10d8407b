// A window's states go through the encoder a block at a time. That keeps the work in the processor's cache,
// and a `linear` layer's 8-bit scale local.
import { clamp } from '../../core/statistics.ts';
import type { Graph, Value } from '../../nn/graph.ts';
import { floats, int32s } from '../../nn/tensor.ts';
import type { Sample } from './attention.ts';

/** Three seconds of states. It divides a window's 1,500, and their 750 pairs. */
const BLOCK = 150;
/** Half a second of states. */
const MARGIN = 24;
/** A head looks either just around a state, or thinly everywhere. So far from a block, one state in two will do. */
const STRIDE = 2;

/**
 * Runs `step` on each block [1, states, width] of the `inputs`, which are shaped alike. After those blocks, it gets
 * its row of each of the `tables`.
 */
export function byBlock(inputs: Value[], tables: Value[], step: (...block: Value[]) => Value[]): Value[] {
  const { graph } = inputs[0]!;
  const width = inputs[0]!.shape(-1);
  const shape = (...leading: number[]): Value => graph.op('Concat', [leading, width], { axis: 0 });
  const blocks = inputs.map((input) => input.reshape(shape(-1, 1, BLOCK)));
  const results = graph.scan([], [...blocks, ...tables], false, (state, block) => ({
    state,
    outputs: step(...block),
  }));
  return results.map((result) => result.reshape(shape(1, -1)));
}

/**
 * What each block of so many `queries` attends to, of so many `states`: all that are near it, and a sample of the
 * rest. The `indices` have a row for each block.
 */
export function samplesByBlock(graph: Graph, queries: number, states: number): Sample {
  const span = (BLOCK * states) / queries;
  const near = span + 2 * MARGIN;
  const all = Array.from({ length: states }, (_, state) => state);
  const rows = Array.from({ length: queries / BLOCK }, (_, block) => {
    const first = clamp(block * span - MARGIN, 0, states - near);
    const far = all.toSpliced(first, near).filter((_, at) => at % STRIDE === STRIDE - 1);
    return [...all.slice(first, first + near), ...far];
  });
  const logCounts = rows[0]!.map((_, at) => Math.log(at < near ? 1 : STRIDE));
  return {
    indices: graph.constant(int32s(rows.flat(), [rows.length, logCounts.length])),
    logCounts: graph.constant(floats(logCounts)),
  };
}
