import { tokensOf } from '../../core/tokens.ts';
import type { Transcript } from '../../core/transcript.ts';
import { fromColumns, row, type Tensor } from '../../nn/tensor.ts';
import type { Encoder } from '../encoder.ts';
import { MARKERS, MOVES, type Move, OPENERS } from './markers.ts';

const CHANCE_OF_HIDING = 0.15;

/** Tokens, each followed by a space, so that a phrase is found alike in scripts with spaces and without. */
const spaced = (text: string): string =>
  tokensOf(text)
    .map((token) => `${token} `)
    .join('');

function alternatives(phrases: string): string {
  const patternOf = (phrase: string): string =>
    phrase
      .split('*')
      .map(spaced)
      .reduce((stem, rest) => `${stem.trimEnd()}\\S* ${rest}`);
  return `(?:${phrases.split(';').map(patternOf).join('|')})`;
}

function patternOf(move: Move, markers: Record<Move, string>): RegExp {
  // "Yeah, so…" opens as "So…" does.
  const before = OPENERS.some((opener) => opener === move) ? `^${alternatives(markers.agrees)}?` : '(?:^| )';
  return new RegExp(before + alternatives(markers[move]), 'u');
}

/** Whether each sentence makes each of `MOVES`, and whether it is a question. A language with no list makes none. */
export function discourseFeatures({ sentences, language = 'en' }: Transcript): Tensor {
  const markers = MARKERS[language];
  const texts = sentences.map(({ text }) => spaced(text));
  const patterns = [...MOVES.map((move) => markers && patternOf(move, markers)), /[?？]/u];
  return fromColumns(
    patterns.map((pattern) => texts.map((text) => Number(pattern?.test(text) ?? false))),
    sentences.length,
  );
}

/** How each sentence steers the talk. The columns mean the same in every language, so what one teaches serves all. */
export const discourse: Encoder = {
  modality: 'text',
  load: async () => ({ encode: async ({ transcript }) => discourseFeatures(transcript) }),
  perturb(crop, random) {
    if (random.uniform() >= CHANCE_OF_HIDING) return;
    for (let index = 0; index < crop.dims[0]!; index++) row(crop, index).fill(0, 0, MOVES.length);
  },
};
