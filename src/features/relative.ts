// Features as they differ from their episode's own. Their usual level tells the language and the show, and nothing of chapters.
import { mean } from '../core/statistics.ts';
import { addScaled, column, floats, fromColumns, row, type Tensor } from '../nn/tensor.ts';
import { discourse } from './discourse/encoder.ts';
import type { Encoder } from './encoder.ts';
import { minilm } from './minilm.ts';
import { LENGTH_COLUMNS, timing } from './timing.ts';

/** Added to a move's variance, so that one made once in an episode doesn't swamp the rest. */
const LEAST_VARIANCE = 0.02;

function lessTheirMean({ data, dims }: Tensor): Tensor {
  const [count, width] = dims as [number, number];
  const result = floats(data.slice(), dims);
  const centre = new Float32Array(width);
  for (let index = 0; index < count; index++) addScaled(centre, row(result, index), 1 / count);
  for (let index = 0; index < count; index++) addScaled(row(result, index), centre, -1);
  return result;
}

function mapColumns(matrix: Tensor, map: (values: Float32Array, index: number) => Float32Array): Tensor {
  const [count, width] = matrix.dims as [number, number];
  return fromColumns(
    Array.from({ length: width }, (_, index) => map(column(matrix, index), index)),
    count,
  );
}

function withCentredLengths(features: Tensor): Tensor {
  const centred = lessTheirMean(features);
  return mapColumns(features, (own, index) =>
    LENGTH_COLUMNS.includes(index) ? column(centred, index) : own,
  );
}

/** A move counts for less where the speakers, or a language's list, make it often. */
function byRarity(moves: Tensor): Tensor {
  return mapColumns(lessTheirMean(moves), (values) => {
    const deviation = Math.sqrt(mean(values.map((value) => value ** 2)) + LEAST_VARIANCE);
    return values.map((value) => value / deviation);
  });
}

function relative(name: string, plain: Encoder, relate: (features: Tensor) => Tensor): Encoder {
  return {
    ...plain,
    cacheVersion: undefined,
    load: async (resources) => ({
      encode: async (episode, task) => relate(await resources.encode(name, episode, task)),
    }),
  };
}

export const RELATIVE_ENCODERS: Record<string, Encoder> = {
  'relative-minilm': relative('minilm', minilm, lessTheirMean),
  'relative-timing': relative('timing', timing, withCentredLengths),
  'relative-discourse': relative('discourse', discourse, byRarity),
};
