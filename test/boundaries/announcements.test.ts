import { expect, test } from 'vitest';
import { withAnnouncements } from '../../src/boundaries/announcements.ts';
import { decode } from '../../src/boundaries/decode.ts';

const WANDERING = [400, 800, 1700, 2100, 3000];

/** The starts in an hour with a sentence every ten seconds, whose subject shifts a little now and then. */
function starts(said, duration = 3600) {
  const times = Array.from({ length: duration / 10 }, (_, index) => 10 * index);
  const sentences = times.map((start) => ({
    start,
    end: start + 10,
    text: said[start] ?? 'And on it went.',
  }));
  const transcript = { sentences, duration };
  const chances = Float32Array.from(times, (time) => (WANDERING.includes(time) ? 0.4 : 0.002));
  const scores = withAnnouncements(transcript, chances);
  return decode({ transcript, scores }, { calibrationScale: 1.25, chaptersPerHour: 14 }).map(
    ({ start }) => start,
  );
}

test('parts that are counted out are the chapters, and a list of them at the top is not', () => {
  const said = {
    100: 'Act one, a lighthouse.',
    110: 'Act two, a bakery.',
    130: 'Act three, a flood.',
    300: 'Act One: The Lighthouse.',
    1200: 'Coming up in act two, bread.',
    1400: 'Act 2.',
    2600: 'Which brings us to act three of our programme.',
  };
  expect(starts(said)).toEqual([300, 1400, 2600]);
});

test('they may be counted in another language, and the first may go unnamed', () => {
  expect(starts({ 1200: 'Kapitel zwei.', 2500: 'Und nun Kapitel drei: Der Hafen.' })).toEqual([1200, 2500]);
});

test('a part that is announced in the opening seconds is the first chapter, and starts no second one', () => {
  expect(starts({ 0: 'Chapter one.', 1400: 'Chapter two.', 2600: 'Chapter three.' })).toEqual([1400, 2600]);
});

test('very long parts keep the chapters inside them', () => {
  expect(starts({ 100: 'Part one.', 3500: 'Part two.' }, 7200)).toEqual(
    expect.arrayContaining([100, 1700, 3500]),
  );
});

test.each([
  ['in passing', { 300: 'I liked part one of the book.', 1400: 'Then part two went downhill.' }],
  ['out of order', { 300: 'Chapter five.', 1400: 'Chapter two.' }],
  ['under different names', { 300: 'Act one.', 1400: 'Part two.' }],
  ['inside other words', { 300: 'Impact one.', 1400: 'Impact two.' }],
])('numbers said %s change nothing', (_, said) => {
  expect(starts(said)).toEqual(WANDERING);
});
