// Pieces of a transcript, measured in bytes, which follow tokens in any script far better than words do.
import { firstAtLeast } from '../core/search.ts';
import type { Span } from '../core/time.ts';
import { middleOf, type Transcript } from '../core/transcript.ts';

/** The words said in each span, on one line. They hold none of the marks that set excerpts apart. */
export function speechIn({ sentences }: Transcript, spans: readonly Span[]): string[] {
  const middles = sentences.map(middleOf);
  return spans.map(({ start, end }) =>
    sentences
      .slice(firstAtLeast(middles, start), firstAtLeast(middles, end))
      .map(({ text }) => text.replace(/[\s\p{Cc}[\]▶]+/gu, ' '))
      .join(' '),
  );
}

/** Leaves out a character or a word that is cut in two at either end. */
function stretchOf(bytes: Buffer, start: number, length: number): string {
  let text = bytes.toString('utf8', start, start + length).replaceAll('\ufffd', '');
  if (start > 0) text = text.replace(/^\S{0,20} /, '');
  return start + length < bytes.length ? text.replace(/ \S{0,20}$/, '') : text;
}

export const openingOf = (text: string, bytes: number): string => stretchOf(Buffer.from(text), 0, bytes);

export function endingOf(text: string, length: number): string {
  const bytes = Buffer.from(text);
  return stretchOf(bytes, Math.max(0, bytes.length - length), length);
}

/** A long text is sampled in stretches from its start to its end, so that a title suits all of it. */
export function sampleOf(text: string, mostBytes: number): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= mostBytes) return text;
  const stretches = 5;
  const length = Math.floor(mostBytes / stretches);
  const step = Math.floor((bytes.length - length) / (stretches - 1));
  return Array.from({ length: stretches }, (_, index) => stretchOf(bytes, index * step, length)).join(' … ');
}
