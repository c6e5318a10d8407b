// What the fusion model knows of each sentence. Nothing here comes from the sound of speech, so no change of voice, of
// level or of music under a voice can start a chapter.
import type { Interlude } from '../core/interlude.ts';
import { clamp, mean, quantile, sum } from '../core/statistics.ts';
import type { Span } from '../core/time.ts';
import { fromColumns, row, type Tensor, zeros } from '../nn/tensor.ts';
import { EMBEDDING } from './embedder/network.ts';
import { isSameSound, unpackFingerprint } from './fingerprints.ts';
import { standsOut } from './lead-ins.ts';

/** How many sounds on each side are searched for the same one. */
const NEIGHBOURS = 8;
/** Pauses above this share of the episode's are its long ones. */
const LONG_PAUSES = 0.95;
/** Seconds. A longer pause or sound says no more. */
const LONGEST = 10;

/** The log-likelihood ratio at which music, or long pauses, get full weight. */
const CONVINCING = 2;

export const CUES = 12;

/** What was heard before each sentence of an episode. */
export interface Hearing {
  pauses: number[];
  /** A pause is long above this many seconds. */
  longPause: number;
  leadIns: Map<number, Interlude>;
  /** For each sentence whose lead-in stands out, the other sentences near it that the same sound leads into. */
  repeats: Map<number, number[]>;
}

export function hearingOf(sentences: readonly Span[], leadIns: Map<number, Interlude>): Hearing {
  const pauses = sentences.map(({ start }, index) =>
    clamp(start - (sentences[index - 1]?.end ?? start), 0, LONGEST),
  );
  const sounds = [...leadIns]
    .filter(([, interlude]) => standsOut(interlude))
    .map(([index, { fingerprint }]) => ({
      index,
      fingerprint: unpackFingerprint(fingerprint),
      same: [] as number[],
    }));
  for (const [place, sound] of sounds.entries()) {
    for (const other of sounds.slice(place + 1, place + 1 + NEIGHBOURS)) {
      if (!isSameSound(sound.fingerprint, other.fingerprint)) continue;
      sound.same.push(other.index);
      other.same.push(sound.index);
    }
  }
  const repeats = new Map(sounds.map(({ index, same }) => [index, same]));
  return { pauses, longPause: quantile(pauses, LONG_PAUSES), leadIns, repeats };
}

/** A jingle stands out, and is music or is played more than once. Laughter and applause are neither. */
export function followsJingle({ leadIns, repeats }: Hearing, index: number): boolean {
  return repeats.has(index) && (leadIns.get(index)!.music > 0.5 || repeats.get(index)!.length > 0);
}

/**
 * How well the text supports a sound or pause at each sentence, as the log-likelihood ratio of two hypotheses:
 * that half of such sounds are at chapter starts, and that they fall at random.
 */
function supportOf(probabilities: Float32Array): number[] {
  const near = Array.from(
    probabilities,
    (probability, index) => probability + (probabilities[index - 1] ?? 0) + (probabilities[index + 1] ?? 0),
  );
  const usual = mean(near) + 1e-6;
  return near.map((probability) => Math.log((1 + probability / usual) / 2));
}

/** For each sentence, the probability that loud music precedes it, and whether a long silence does. */
function marksOf({ pauses, longPause, leadIns, repeats }: Hearing): Record<'music' | 'long', number[]> {
  return {
    music: pauses.map((_, index) => (repeats.has(index) ? leadIns.get(index)!.music : 0)),
    long: pauses.map((pause, index) => Number(pause > longPause && !repeats.has(index))),
  };
}

/** For each sentence, the weighted sum of all other sentences' support, so that no sound vouches for itself. */
function evidenceOfOthers(weights: number[], support: number[]): number[] {
  const total = sum(weights.map((weight, index) => weight * support[index]!));
  return weights.map((weight, index) => total - weight * support[index]!);
}

/**
 * The weight, from 0 to 1, of the sound or pause before each sentence. A sound that recurs has full weight. Other
 * music and long pauses gain weight as the episode's other ones coincide with the text's likely boundaries.
 */
export function trustOf(hearing: Hearing, probabilities: Float32Array): number[] {
  const { pauses, longPause, repeats } = hearing;
  const support = supportOf(probabilities);
  const { music, long } = marksOf(hearing);
  const ofMusic = evidenceOfOthers(music, support);
  const ofPauses = evidenceOfOthers(long, support);
  return pauses.map((pause, index) => {
    if (repeats.get(index)?.length) return 1;
    if (repeats.has(index)) return clamp(ofMusic[index]! / CONVINCING, 0, 1);
    return pause > longPause ? clamp(ofPauses[index]! / CONVINCING, 0, 1) : 0;
  });
}

/** The fusion model's inputs: `cues` [sentences, CUES] and `embeddings` [sentences, EMBEDDING]. */
export function cuesOf(hearing: Hearing, probabilities: Float32Array): Record<'cues' | 'embeddings', Tensor> {
  const { pauses, longPause, leadIns, repeats } = hearing;
  const support = supportOf(probabilities);
  const squash = (evidence: number): number => Math.tanh(evidence / 6);
  const agreement = (weights: number[]): number[] => evidenceOfOthers(weights, support).map(squash);
  const ofLeadIn = (measure: (interlude: Interlude, index: number) => number): number[] =>
    pauses.map((_, index) => (leadIns.has(index) ? measure(leadIns.get(index)!, index) : 0));

  const silences = pauses.map((pause, index) => (repeats.has(index) ? 0 : pause));
  const { music, long } = marksOf(hearing);
  const musicPerChapter = Math.log1p(sum(music) / (sum(probabilities) + 1));
  const columns = [
    silences.map((pause) => Math.log1p(Math.max(0, pause - longPause))),
    long,
    agreement(long).map((evidence, index) => evidence * long[index]!),
    ofLeadIn((interlude) => Number(standsOut(interlude))),
    ofLeadIn(({ level }) => clamp(1 + level / 20, 0, 1)),
    ofLeadIn(({ start, end }) => Math.log1p(Math.min(end - start, LONGEST)) / 2),
    music,
    agreement(music),
    pauses.map(() => musicPerChapter),
    ofLeadIn((_, index) => Math.log1p(repeats.get(index)?.length ?? 0) / 2),
    ofLeadIn((_, index) => squash(sum(repeats.get(index)?.map((other) => support[other]!) ?? []))),
    agreement(ofLeadIn((_, index) => Number(Boolean(repeats.get(index)?.length)))),
  ];
  const embeddings = zeros([pauses.length, EMBEDDING]);
  for (const index of repeats.keys()) row(embeddings, index).set(leadIns.get(index)!.embedding);
  return { cues: fromColumns(columns, pauses.length), embeddings };
}
