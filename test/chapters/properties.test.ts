import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { CHAPTER_FORMATS, parseChapters } from '../../src/chapters/formats.ts';
import { findTimestamps } from '../../src/chapters/timestamps.ts';
import { SegueError } from '../../src/core/errors.ts';
import { AWKWARD_TITLES, listOf, mutate, mutations, pairs, read, write } from './support.ts';

const settings = { seed: 5, numRuns: 150 };
/** How far a start may move, in seconds. */
const PRECISION = { text: 1, notes: 1, youtube: 1, spotify: 1, apple: 1, cue: 1 / 75, edl: 1 / 24 };
/** The character that a format's titles can't hold, and what stands for it. */
const SUBSTITUTES = { cue: ['"', "'"], edl: ['|', '/'] };

const character = fc.constantFrom(...'ab Z09üß中🎙"\'\\/<>&=+-@#;:,.|[](){}*_–%');
const title = fc
  .array(character, { minLength: 1, maxLength: 12 })
  .map((characters) => characters.join('').replace(/ +/g, ' ').trim())
  .filter(Boolean);
const lists = fc
  .array(fc.tuple(title, fc.integer({ min: 11_000, max: 2_000_000 })), { minLength: 1, maxLength: 8 })
  .map((entries) => {
    let milliseconds = 0;
    const chapters = entries.map(([title, length]) => {
      milliseconds += length;
      return { start: (milliseconds - length) / 1000, title };
    });
    return { chapters, duration: milliseconds / 1000 };
  });

function endsWell(text: string) {
  findTimestamps(text);
  try {
    return parseChapters(text, 'in.txt').chapters.every(({ start }) => start >= 0 && Number.isFinite(start));
  } catch (error) {
    if (!(error instanceof SegueError)) throw error;
    return error.message.includes('in.txt');
  }
}

describe.each(CHAPTER_FORMATS.map(({ name }) => name))('%s', (format) => {
  it('keeps titles that look like syntax', () => {
    const list = listOf(AWKWARD_TITLES.filter((title) => !title.includes(SUBSTITUTES[format]?.[0])));
    expect(read(write(list, format).text)).toEqual(pairs(list));
  });

  it('round-trips', () => {
    const property = fc.property(lists, (list) => {
      const back = parseChapters(write(list, format).text, 'in.txt').chapters;
      const titles = list.chapters.map(({ title }) =>
        format in SUBSTITUTES ? title.replaceAll(...SUBSTITUTES[format]) : title,
      );
      expect(back.map(({ title }) => title)).toEqual(titles);
      for (const [index, { start }] of back.entries()) {
        expect(Math.abs(start - list.chapters[index].start)).toBeLessThanOrEqual(PRECISION[format] ?? 0);
      }
    });
    fc.assert(property, settings);
  });

  it('gives a result or a named error for damaged text', () => {
    const bytes = Buffer.from(write(listOf(AWKWARD_TITLES.slice(0, 4)), format).text);
    fc.assert(
      fc.property(mutations, (edits) => endsWell(String(mutate(bytes, edits)))),
      settings,
    );
  });

  it('lets no title start a line of its own', () => {
    const list = listOf(['One\n\n09:00 Two\r[CHAPTER]\tx', 'Three', 'Four']);
    expect(read(write(list, format).text)).toEqual([
      [0, 'One 09:00 Two [CHAPTER] x'],
      [60, 'Three'],
      [120, 'Four'],
    ]);
  });
});

it.each([
  ' ',
  '\n',
  ' \n',
  '1',
  '1:',
  '0:00 ',
  '00:00 a\n',
  '<p>',
  '<',
  '"',
  '\\',
  '\t',
  '1\t',
  ',',
  '[',
  'a',
])('ends on a long run of %j', (unit) => {
  for (const opening of [
    '',
    '00:00 ',
    'start,title\n',
    '<chapters>',
    ';FFMETADATA1\n[CHAPTER]\n',
    'CHAPTER01=0\n',
    'FILE x\nTRACK 1 AUDIO\n',
    'WEBVTT\n',
  ]) {
    expect(endsWell(`${opening}${unit.repeat(100_000)}!`)).toBe(true);
  }
});
