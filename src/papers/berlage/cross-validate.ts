import { decode } from '../../boundaries/decode.ts';
import type { Model } from '../../boundaries/model.ts';
import { Segmenter } from '../../boundaries/scorers/bilstm.ts';
import type { Example } from '../../core/episode.ts';
import { Random } from '../../core/random.ts';
import { segmentsFromTimes } from '../../evaluation/segments.ts';
import type { Encoders } from '../../features/encoders.ts';
import { MINILM } from '../../features/sentence-encoder.ts';
import type { Encoded } from '../../training/crops.ts';
import { PRESETS } from '../../training/presets.ts';
import { searchSegmenter, type Trial } from '../../training/search.ts';
import type { StudyContext } from '../study.ts';
import { foldOf, remix } from './splits.ts';

/** How many orders of each show's stories are trained and validated on, besides its own. */
const REMIXES = 2;

/** One row's search on one fold. */
export interface Cell {
  encoders: string[];
  seed: number;
  fold: number;
  trials: number;
  epochs?: number;
  units?: number;
}

export interface Run {
  seed: number;
  fold: number;
  trials: Trial[];
  best: Trial;
  /** For each test show, by name, the number of words in each segment that the best model finds. */
  segments: [show: string, lengths: number[]][];
}

/** Searches for a row's settings on a fold's validation shows, and segments its test shows with the best. */
export async function runCell(
  cell: Cell,
  shows: Example[],
  encoders: Encoders,
  { context, task }: StudyContext,
): Promise<Run> {
  const { seed, fold, epochs } = cell;
  const { design, recipe } = PRESETS.berlage;
  const quiet = { ...task, onProgress: undefined };
  const random = new Random(seed, fold);
  const withRemixes = async (originals: Example[]): Promise<Encoded[]> => {
    const encoded: Encoded[] = [];
    for (const show of originals) {
      const own: Encoded = { ...show, features: [] };
      for (const name of cell.encoders) own.features.push(await encoders.encode(name, show, quiet));
      encoded.push(own, ...Array.from({ length: REMIXES }, () => remix(own, random)));
    }
    return encoded;
  };
  const subject = `${cell.encoders.join('+')}, seed ${seed}, fold ${fold + 1}`;
  task.onProgress?.({ stage: 'train', subject, done: 0 });
  const split = foldOf(shows, fold, seed);
  const [training, validation] = [await withRemixes(split.training), await withRemixes(split.validation)];
  const start: Model = {
    ...design,
    encoders: cell.encoders.map((name, index) => ({ name, width: training[0]!.features[index]!.dims[1]! })),
    network: { ...design.network, units: cell.units ?? design.network.units },
    textModel: MINILM,
    weights: new Map(),
  };
  const config = { training, validation, seed, epochs, recipe, threads: context.runtime.threads };
  const { model, best, trials } = await searchSegmenter(start, config, cell.trials, {
    ...task,
    onProgress: (step) => task.onProgress?.({ ...step, subject }),
  });

  const segments: Run['segments'] = [];
  const segmenter = await Segmenter.load(model, encoders);
  try {
    for (const show of split.test) {
      const { transcript } = show;
      const found = decode({ transcript, scores: await segmenter.probabilities(show, quiet) }, model.decoder);
      segments.push([
        show.name,
        segmentsFromTimes(
          found.map(({ start }) => start),
          transcript.sentences,
        ),
      ]);
    }
  } finally {
    await segmenter.dispose();
  }
  return { seed, fold, trials, best, segments };
}
