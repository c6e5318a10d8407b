import { expect, test } from 'vitest';
import { formatChapters, parseChapters } from '../../src/chapters/formats.ts';
import { doubtOf, leftOutOf } from '../../src/core/doubt.ts';

const chaptersOf = (...confidences) =>
  [1, ...confidences].map((confidence, index) => ({ start: 100 * index, title: 'Story', confidence }));

test('doubt is one minus the expected F1', () => {
  // 1.5 hits, 0.5 false starts and 0.5 misses.
  const list = { chapters: chaptersOf(0.9, 0.6), leftOut: [{ start: 50, confidence: 0.5 }] };
  expect(doubtOf(list)).toBe(1 - (2 * 1.5) / (2 * 1.5 + 0.5 + 0.5));
});

test('sure chapters among missed stories are more doubtful than fair ones with none missed', () => {
  const leftOut = [50, 150, 250, 350].map((start) => ({ start, confidence: 0.4 }));
  expect(doubtOf({ chapters: chaptersOf(0.95, 0.95), leftOut })).toBeGreaterThan(
    doubtOf({ chapters: chaptersOf(0.7, 0.7) }),
  );
});

test("a clip is only as doubtful as what was left out, and a person's list has no doubt", () => {
  expect(doubtOf({ chapters: chaptersOf() })).toBe(0);
  expect(doubtOf({ chapters: chaptersOf(), leftOut: [{ start: 30, confidence: 0.11 }] })).toBe(0.11);
  expect(doubtOf(parseChapters('00:00 Welcome\n01:30 The news'))).toBeUndefined();
});

test('what is left out is likely and apart from every chapter, and survives the JSON', () => {
  const chapters = chaptersOf(0.9);
  const candidates = [
    { start: 104, confidence: 0.9 },
    { start: 50.5, confidence: 0.3 },
    { start: 170, confidence: 0.02 },
  ];
  const text = formatChapters(
    { chapters, leftOut: leftOutOf(candidates, chapters), generated: true },
    'json',
  );
  expect(JSON.parse(text).segue.leftOut).toEqual([{ startTime: 50.5, confidence: 0.3 }]);
  expect(parseChapters(text)).toMatchObject({ leftOut: [candidates[1]], generated: true });
});
