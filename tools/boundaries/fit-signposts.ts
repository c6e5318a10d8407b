import { cueReader, SIGNPOST_PRIOR } from '../../src/boundaries/scorers/cues.ts';
import type { Example } from '../../src/core/episode.ts';
import type { Random } from '../../src/core/random.ts';
import { hardLabels } from '../../src/features/labels.ts';
import { type CueSample, fitCues, NEGATIVES_KEPT } from '../../src/training/fit-cues.ts';

/** Far above the cue phrases' rate: makers' starts are noisy, and signposts are not. */
const RATE = 0.2;

/** Learns to tell the boundaries of `signposted` episodes from their other sentences, and from `ordinary` ones. */
export function fitSignposts(
  signposted: readonly Example[],
  ordinary: readonly CueSample[],
  random: Random,
): Float32Array {
  const marked = signposted.flatMap((example) => {
    const labels = hardLabels(example);
    const bucketsAt = cueReader(example.transcript.sentences);
    return [...labels].flatMap((label, index) => {
      // The sentences beside a signpost share its words, and are the hardest to tell from it.
      const isNear = labels.subarray(Math.max(0, index - 2), index + 3).includes(1);
      return isNear || random.uniform() < NEGATIVES_KEPT
        ? { show: example.show, buckets: bucketsAt(index), label }
        : [];
    });
  });
  const samples = [...marked, ...ordinary.map((sample) => ({ ...sample, label: 0 }))];
  return fitCues(
    samples.map((sample) => ({ ...sample, prior: SIGNPOST_PRIOR, weight: 1 })),
    random,
    RATE,
  );
}
