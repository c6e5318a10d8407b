import fc from 'fast-check';
import { formatChapters, parseChapters } from '../../src/chapters/formats.ts';

export const AWKWARD_TITLES = [
  'Über uns',
  '2024 recap',
  'R&D <live>',
  '=1+1',
  'C:\\',
  '-->',
  '- a dash',
  '10:30 at night',
  "'=quoted",
  'a;b,c|d #1',
  '中文 العربية 🎙️',
  '<b>bold</b> &amp;',
  '[CHAPTER]',
  'WEBVTT',
  '42',
  '@everyone',
];

export function listOf(titles: string[], step = 60) {
  return {
    chapters: titles.map((title, index) => ({ start: index * step, title })),
    duration: titles.length * step,
  };
}

export function pairs({ chapters }) {
  return chapters.map(({ start, title }) => [start, title]);
}

export function read(text: string) {
  return pairs(parseChapters(text, 'in.txt'));
}

export function write(list, format: string) {
  const warnings: string[] = [];
  const text = formatChapters(list, format, { onWarning: ({ message }) => warnings.push(message) });
  return { text, warnings };
}

/** Edits of a few places each: an overwrite, an insertion or a cut. */
export const mutations = fc.array(
  fc.record({
    at: fc.nat(),
    remove: fc.nat(8),
    insert: fc.uint8Array({ maxLength: 4 }),
    overwrite: fc.boolean(),
  }),
  { minLength: 1, maxLength: 4 },
);

export function mutate(original: Buffer, edits, within = original.length) {
  return edits.reduce((bytes, { at, remove, insert, overwrite }) => {
    const place = at % within;
    return Buffer.concat([
      bytes.subarray(0, place),
      insert,
      bytes.subarray(place + (overwrite ? insert.length : remove)),
    ]);
  }, original);
}
