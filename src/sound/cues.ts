// What the judge knows of each sentence. Nothing here comes from the sound of speech, so no change of voice, of
// level or of music under a voice can start a chapter.
import type { Interlude } from '../core/interlude.ts';
import { clamp, mean, quantile, sum } from '../core/statistics.ts';
import type { Span } from '../core/time.ts';
import { fromColumns, row, type Tensor, zeros } from '../nn/tensor.ts';
import { EMBEDDING } from './embedder/network.ts';
import { standsOut } from './lead-ins.ts';
import { isSameSound, unpackPrint } from './prints.ts';

/** How many sounds on each side are searched for the same one. */
const NEIGHBOURS = 8;
/** Pauses above this share of the episode's are its long ones. */
const LONG_PAUSES = 0.95;
/** Seconds. A longer pause or sound says no more. */
const LONGEST = 10;

/** The log-likelihood ratio at which a kind of mark is trusted in full. */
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
    .map(([index, { print }]) => ({ index, print: unpackPrint(print), same: [] as number[] }));
  for (const [place, sound] of sounds.entries()) {
    for (const other of sounds.slice(place + 1, place + 1 + NEIGHBOURS)) {
      if (!isSameSound(sound.print, other.print)) continue;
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
 * For each sentence, the log-likelihood ratio by which the text says that a mark there is one of a kind that is
 * at a chapter's start half of the time, and not one of a kind that falls anywhere.
 */
function supportOf(chances: Float32Array): number[] {
  const near = Array.from(
    chances,
    (chance, index) => chance + (chances[index - 1] ?? 0) + (chances[index + 1] ?? 0),
  );
  const usual = mean(near) + 1e-6;
  return near.map((chance) => Math.log((1 + chance / usual) / 2));
}

/** For each sentence, how far music that stands out precedes it, and whether a long silence does. */
function marksOf({ pauses, longPause, leadIns, repeats }: Hearing): Record<'music' | 'long', number[]> {
  return {
    music: pauses.map((_, index) => (repeats.has(index) ? leadIns.get(index)!.music : 0)),
    long: pauses.map((pause, index) => Number(pause > longPause && !repeats.has(index))),
  };
}

/** For each sentence, how well the text bears out the episode's other marks. `weights` says how far each has one. */
function evidenceOfOthers(weights: number[], support: number[]): number[] {
  const total = sum(weights.map((weight, index) => weight * support[index]!));
  return weights.map((weight, index) => total - weight * support[index]!);
}

/**
 * For each sentence, from 0 to 1, how far what precedes it may count. A sound that recurs is meant as a signal. Other
 * music and long pauses count only as far as the text bears out the rest of their kind in this episode.
 */
export function trustOf(hearing: Hearing, chances: Float32Array): number[] {
  const { pauses, longPause, repeats } = hearing;
  const support = supportOf(chances);
  const { music, long } = marksOf(hearing);
  const ofMusic = evidenceOfOthers(music, support);
  const ofPauses = evidenceOfOthers(long, support);
  return pauses.map((pause, index) => {
    if (repeats.get(index)?.length) return 1;
    if (repeats.has(index)) return clamp(ofMusic[index]! / CONVINCING, 0, 1);
    return pause > longPause ? clamp(ofPauses[index]! / CONVINCING, 0, 1) : 0;
  });
}

/** The judge's inputs: `cues` [sentences, CUES] and `embeddings` [sentences, EMBEDDING]. */
export function cuesOf(hearing: Hearing, chances: Float32Array): Record<'cues' | 'embeddings', Tensor> {
  const { pauses, longPause, leadIns, repeats } = hearing;
  const support = supportOf(chances);
  const squash = (evidence: number): number => Math.tanh(evidence / 6);
  const agreement = (weights: number[]): number[] => evidenceOfOthers(weights, support).map(squash);
  const ofLeadIn = (measure: (interlude: Interlude, index: number) => number): number[] =>
    pauses.map((_, index) => (leadIns.has(index) ? measure(leadIns.get(index)!, index) : 0));

  const silences = pauses.map((pause, index) => (repeats.has(index) ? 0 : pause));
  const { music, long } = marksOf(hearing);
  const musicPerChapter = Math.log1p(sum(music) / (sum(chances) + 1));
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
