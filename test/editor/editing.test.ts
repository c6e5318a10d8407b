import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { toDraft, toReview } from '../../web/src/editing/draft.ts';
import * as edits from '../../web/src/editing/edits.ts';
import { abandon, begin, record, redo, startOfRun, undo } from '../../web/src/editing/history.ts';
import { advance } from '../../web/src/editing/progress.ts';
import { countRange, nearMisses, nextToCheck, withCount } from '../../web/src/editing/proposals.ts';
import { TranscriptSearch } from '../../web/src/editing/search.ts';
import { indexAt, nearestIndex, neighbour, openingIndex } from '../../web/src/editing/times.ts';
import { panned, ticks, zoomed } from '../../web/src/editing/view.ts';

const proposals = [
  [100, 0.9],
  [300, 0.8],
  [200, 0.6],
  [250, 0.5],
  [105, 0.45],
  [50, 0.4],
  [350, 0.05],
].map(([start, confidence]) => ({ start, confidence, title: `At ${start}` }));
const open = (chapters, duration, earlier) =>
  toDraft({ chapters, duration, dismissed: [], reviewed: false }, earlier);
const toChapters = (from) => toReview(from).chapters;
// The ids are 0 to 3, in order.
const draft = open([{ start: 0, title: 'Opening' }, proposals[0], proposals[2], proposals[1]], 400);
const starts = ({ entries }) => entries.map(({ start }) => start);
const titles = ({ entries }) => entries.map(({ title }) => title);

describe('edits', () => {
  test('existing chapters come back as they were, gaps and hidden ones included', () => {
    const chapters = [
      {
        start: 5,
        end: 20,
        title: 'R&D <live>',
        url: 'https://example.com',
        image: 'data:image/png;base64,AA',
      },
      { start: 30, title: '', hidden: true, kind: 'advert' },
    ];
    expect(toChapters(open(chapters, 60))).toEqual(chapters);
  });

  test('an end that meets the next start follows that start', () => {
    const opened = open(
      [
        { start: 0, end: 30, title: 'A' },
        { start: 30, end: 60, title: 'B' },
      ],
      60,
    );
    const ends = (from) => from.entries.map(({ end }) => end);
    expect(ends(edits.move(opened, 1, 40))).toEqual([40, 60]);
    expect(ends(edits.add(opened, { start: 10, title: '' }))).toEqual([10, 30, 60]);
    expect(ends(edits.mergeWithNext(opened, 0))).toEqual([60]);
    expect(ends(withCount(opened, [], 1))).toEqual([60]);
  });

  test('adding asks for titles for both halves, unless a person named the first', () => {
    const written = Array.from({ length: 5 }, (_, index) => ({ title: `New ${index}` }));
    const split = (from) => titles(edits.fillTitles(edits.add(from, { start: 150, title: '…' }), written));
    expect(split(draft)).toEqual(['Opening', 'New 1', 'New 2', 'At 200', 'At 300']);
    expect(split(edits.rename(draft, 1, 'Mine'))[1]).toBe('Mine');
  });

  test('a title that arrives late never replaces one typed meanwhile', () => {
    const typed = edits.rename(edits.add(draft, { start: 350, title: '…' }), 4, 'Mine');
    expect(titles(edits.fillTitles(typed, Array(5).fill({ title: 'Late' })))[4]).toBe('Mine');
  });

  test("a start can't pass a neighbour, crowd another or leave zero", () => {
    expect(edits.move(draft, 1, 200)).toBe(draft);
    expect(edits.move(draft, 2, 90)).toBe(draft);
    expect(edits.move(draft, 0, 10)).toBe(draft);
    for (const start of [101, 196, 399]) expect(edits.add(draft, { start, title: '' })).toBe(draft);
  });

  test('deleting the first chapter gives its time to the second, and the last one standing stays', () => {
    expect(toChapters(edits.remove(draft, 0))[0]).toMatchObject({ start: 0, title: 'At 100' });
    expect(titles([0, 1, 2, 3].reduce(edits.remove, draft))).toEqual(['At 300']);
  });

  test("merging keeps the first title and the second's link", () => {
    const merged = edits.mergeWithNext(edits.patch(draft, 2, { url: 'https://example.com' }), 1);
    expect(starts(merged)).toEqual([0, 100, 300]);
    expect(merged.entries[1]).toMatchObject({ title: 'At 100', url: 'https://example.com' });
  });

  test('a chapter that another program moved or renamed keeps its id', () => {
    const theirs = [
      { start: 0, title: 'Renamed' },
      { start: 50, title: 'New' },
      { start: 310, title: 'At 300' },
    ];
    expect(open(theirs, 400, draft.entries).entries.map(({ id }) => id)).toEqual([0, 5, 3]);
  });

  test('any run of edits leaves ordered chapters from zero, with ids of their own', () => {
    const step = fc.tuple(fc.nat(4), fc.nat(20), fc.integer({ min: 0, max: 399 }));
    const property = fc.property(fc.array(step, { maxLength: 30 }), (steps) => {
      const result = steps.reduce((now, [edit, pick, start]) => {
        const { id } = now.entries[pick % now.entries.length];
        return [
          () => edits.add(now, { start, title: '' }),
          () => edits.move(now, id, start),
          () => edits.remove(now, id),
          () => edits.mergeWithNext(now, id),
          () => withCount(now, proposals, pick),
        ][edit]();
      }, draft);
      expect(starts(result)[0]).toBe(0);
      expect(starts(result)).toEqual([...new Set(starts(result))].sort((a, b) => a - b));
      expect(new Set(result.entries.map(({ id }) => id)).size).toBe(result.entries.length);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('the slider', () => {
  test('drops the weakest boundaries and adds the best that are not already there', () => {
    expect(starts(withCount(draft, proposals, 2))).toEqual([0, 100]);
    expect(starts(withCount(draft, proposals, 6))).toEqual([0, 50, 100, 200, 250, 300]);
    expect(countRange(draft, proposals)).toEqual({ min: 1, max: 7 });
  });

  test('keeps a moved start, and both ends of a named chapter', () => {
    expect(starts(withCount(edits.move(draft, 2, 210), proposals, 1))).toEqual([0, 210]);
    const named = withCount(edits.rename(draft, 2, 'Mine'), proposals, 1);
    expect(starts(named)).toEqual([0, 200, 300]);
    expect(titles(named)[1]).toBe('Mine');
  });

  test('neither restores a deleted boundary nor splits an advert', () => {
    const edited = edits.patch(edits.remove(draft, 3), 0, { kind: 'advert', classed: true });
    expect(starts(withCount(edited, proposals, 99))).toEqual([0, 100, 200, 250, 350]);
  });
});

describe('checking', () => {
  test('suggests near misses in order of time, until they are dismissed', () => {
    expect(nearMisses(draft, proposals).map(({ start }) => start)).toEqual([50, 250]);
    expect(nearMisses(edits.dismiss(draft, 50), proposals).map(({ start }) => start)).toEqual([250]);
  });

  test('goes from the least certain boundary to the most, past confirmed ones, and round again', () => {
    expect([undefined, 2, 3, 1].map((last) => nextToCheck(draft, last).start)).toEqual([200, 300, 100, 200]);
    expect(nextToCheck(edits.confirm(draft, 3), 2).start).toBe(100);
    expect(nextToCheck(open([{ start: 0, title: '' }], 9))).toBeUndefined();
  });
});

test('history undoes a run at once, and a new edit ends redo', () => {
  const typed = record(record(record(begin('a'), 'b'), 'bc', 'typing'), 'bcd', 'typing');
  expect(startOfRun(typed, 'typing')).toBe('b');
  expect(startOfRun(typed, 'slider')).toBe('bcd');
  expect(abandon(typed, 'typing')).toEqual({ past: ['a'], present: 'b', future: [] });
  expect(undo(typed).present).toBe('b');
  expect(redo(undo(typed)).present).toBe('bcd');
  expect(redo(record(undo(typed), 'x')).present).toBe('x');
  expect(undo(undo(undo(typed))).present).toBe('a');
});

test('times find their sentences', () => {
  const items = [{ start: 2 }, { start: 10 }, { start: 20 }];
  expect([0, 10, 19, 99].map((time) => indexAt(items, time))).toEqual([0, 1, 1, 2]);
  expect([0, 14, 16, 99].map((time) => nearestIndex(items, time))).toEqual([0, 1, 2, 2]);
  expect([neighbour(items, 10, 1), neighbour(items, 10, -1), neighbour(items, 20, 1)]).toEqual([
    20,
    2,
    undefined,
  ]);
});

test('the view zooms around its anchor and stays inside the episode', () => {
  expect(zoomed({ start: 0, length: 400 }, 4, 200, 400)).toEqual({ start: 150, length: 100 });
  expect(zoomed({ start: 300, length: 100 }, 0.01, 390, 400)).toEqual({ start: 0, length: 400 });
  expect(panned({ start: 250, length: 100 }, 500, 400).start).toBe(300);
  expect(ticks({ start: 50, length: 200 }, 4)).toEqual([60, 120, 180, 240]);
});

test('a chapter at a jingle opens on the sentence after it', () => {
  const sentences = [
    { start: 0, end: 2 },
    { start: 14, end: 20 },
  ];
  expect([0.5, 2.1, 14, 25].map((time) => openingIndex(sentences, time))).toEqual([0, 1, 1, 1]);
});

describe('search', () => {
  const texts = ['The Café, at last.', 'Cafe\u0301 prices (C++) rose', 'again. 東京のカフェ'];
  const search = new TranscriptSearch(texts.map((text) => ({ text })));
  const found = (query) =>
    [...search.find(query).ranges].flatMap(([index, ranges]) =>
      ranges.map((range) => texts[index].slice(...range)),
    );

  test.each([
    ['CAFE', ['Café', 'Cafe\u0301']],
    ['café at', ['Café, at']],
    ['rose again', ['rose', 'again']],
    ['prices (c++', ['prices (C']],
    ['カフェ', ['カフェ']],
    ['.*', []],
    ['', []],
  ])('%j finds %j', (query, expected) => expect(found(query)).toEqual(expected));

  test('a match that runs on counts once, where it begins', () => {
    expect(search.find('rose again').sentences).toEqual([1]);
  });
});

test('the stage shown never goes back, through second passes and downloads', () => {
  const reports = [
    ['listen', 30, 60],
    ['embed', 8, 10],
    ['embed', 1, 10],
    ['listen', 1, 60],
    ['download', 5e6, 5e6],
    ['download', 1e6, 2e6],
    ['title', 1, 4],
  ];
  let headway = { stages: [] };
  const shown = reports.map(([stage, done, total]) => {
    headway = advance(headway, { stage, done, total });
    return headway.stages.at(-1);
  });
  expect(shown).toEqual(['listen', ...Array(5).fill('embed'), 'title']);
  expect(headway.download).toEqual({ earlier: 5e6, file: 1e6, active: false });
});
