// From the tagger's probabilities to advert breaks.
import { logit, mean } from '../core/statistics.ts';
import type { Span } from '../core/time.ts';
import type { Transcript } from '../core/transcript.ts';
import type { Tags } from './tagger.ts';

/** One advert, or several in a row. */
export interface Advert extends Span {
  /** From 0 to 1. */
  confidence: number;
}

/** Players skip adverts unheard, so a sentence is in one only when it is well above evens. */
const SENTENCE_THRESHOLD = 0.7;
const LEAST_CONFIDENCE = 0.85;
/** A shorter one is a mention, and a longer one is a programme about a product. */
const SECONDS = { fewest: 10, most: 420 };
/** An advert interrupts something. One that fills more of a recording than this is the programme itself. */
const MOST_OF_A_RECORDING = 0.5;
/** A longer stretch without speech may be a song, and is no part of the advert before it. */
const LONGEST_PAUSE = 10;

/** Viterbi over two states. Returns each run of advert sentences as its first index and the one after its last. */
function likeliestRuns({ advert, opens, resumes }: Tags): [number, number][] {
  let [outside, inside] = [0, Number.NEGATIVE_INFINITY];
  const switches = Array.from(advert, (probability, index) => {
    const [opening, resuming] = [outside + logit(opens[index]!), inside + logit(resumes[index]!)];
    const switched = { in: opening > inside, out: resuming > outside };
    inside = Math.max(inside, opening) + logit(probability) - logit(SENTENCE_THRESHOLD);
    outside = Math.max(outside, resuming);
    return switched;
  });

  const runs: [number, number][] = [];
  let end = inside > outside ? advert.length : undefined;
  for (let index = advert.length - 1; index >= 0; index--) {
    if (end === undefined) {
      if (switches[index]!.out) end = index;
    } else if (switches[index]!.in) {
      runs.push([index, end]);
      end = undefined;
    }
  }
  return runs.reverse();
}

/** An episode's advert breaks, in order. The talk after one starts with its jingle, where it has one. */
export function decodeAdverts(
  { sentences, duration }: Transcript,
  tags: Tags,
  jingles: readonly Span[] = [],
): Advert[] {
  const leadIns = new Map(jingles.map(({ start, end }) => [end, start]));
  const longest = Math.min(SECONDS.most, MOST_OF_A_RECORDING * duration);
  return likeliestRuns(tags)
    .map(([first, after]) => {
      const next = sentences[after]?.start ?? duration;
      const [resumed, lastWord] = [leadIns.get(next) ?? next, sentences[after - 1]!.end];
      return {
        start: sentences[first]!.start,
        end: resumed - lastWord > LONGEST_PAUSE ? lastWord : resumed,
        confidence: mean(tags.advert.subarray(first, after)),
      };
    })
    .filter(
      ({ start, end, confidence }) =>
        confidence >= LEAST_CONFIDENCE && end - start >= SECONDS.fewest && end - start <= longest,
    );
}
