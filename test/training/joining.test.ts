import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readChapters } from '../../src/chapters/files.ts';
import { Random } from '../../src/core/random.ts';
import { dot } from '../../src/nn/tensor.ts';
import { joinStories } from '../../src/papers/joining/join.ts';
import { dealShows, excerpt } from '../../src/papers/joining/plan.ts';
import { readTranscript } from '../../src/transcripts/read.ts';
import { decodeAll } from '../support/audio.ts';
import { scratchFolder, segue } from '../support/cli.ts';
import { tone, writeStories, writeWav } from '../support/stories.ts';

/** Twenty paragraphs of ten seconds, with two seconds between them. */
const story = (id: number, reader?: string) => ({
  id: `${id}`,
  title: `${id}`,
  audio: '',
  reader,
  paragraphs: Array.from({ length: 20 }, (_, at) => [
    { text: `${at}`, start: 1 + 12 * at, end: 11 + 12 * at },
  ]),
});

test('a shortened story keeps its opening and its close, and ends on a pause of its own', () => {
  const pieces = Array.from({ length: 20 }, (_, seed) => excerpt(story(0), new Random(seed), 100));
  for (const { sentences, spans } of pieces) {
    expect([sentences[0].text, sentences.at(-1)!.text]).toEqual(['0', '19']);
    expect(spans.at(-1)!.end - spans.at(-1)!.start).toBeCloseTo(1.7);
  }
  const counts = pieces.map(({ sentences }) => sentences.length);
  expect(new Set(counts).size).toBeGreaterThan(3);
  expect(Math.max(...counts)).toBeLessThan(14);
});

test('every story is dealt once, into shows with one reader and with several', () => {
  const stories = Array.from({ length: 25 }, (_, id) => story(id, `reader ${id % 4}`));
  const random = new Random(1);
  const shows = dealShows(new Map(stories.map((one) => [one, excerpt(one, random)])), 700, random);
  expect(
    shows
      .flat()
      .map(({ id }) => id)
      .sort(),
  ).toEqual(stories.map(({ id }) => id).sort());
  const readers = shows.map((show) => new Set(show.map(({ reader }) => reader)).size);
  expect(readers.filter((count) => count === 1).length).toBeGreaterThan(2);
  expect(readers.filter((count) => count > 1).length).toBeGreaterThan(1);
  expect(Math.min(...shows.map(({ length }) => length))).toBe(3);
});

test('segue join levels the stories, cuts their sign-offs, and keeps words, chapters and sound together', async () => {
  const cwd = scratchFolder();
  const stories = await writeStories(join(cwd, 'stories'), 4, 4, { signOff: true });
  writeWav(join(cwd, 'jingles/beep.wav'), tone(1000));
  writeFileSync(join(cwd, 'out.txt'), 'story-2\r\n');
  const args = ['join', 'stories', '-o', 'shows', '--jingles', 'jingles', '--exclude', 'out.txt'];
  expect((await segue(args, { cwd })).stdout).toBe('Joined 3 stories into 1 show in shows.\n');

  const stem = join(cwd, 'shows/show-001');
  const { chapters, duration } = await readChapters(`${stem}.chapters.json`);
  const { sentences } = await readTranscript(`${stem}.vtt`);
  const samples = await decodeAll(`${stem}.wav`);
  const between = (start: number, end: number) => samples.subarray(start * 16_000, end * 16_000);
  const level = (part: Float32Array) => 10 * Math.log10(dot(part, part) / part.length);
  expect(samples.length / 16_000).toBeCloseTo(duration!, 2);
  expect(chapters.map(({ title }) => title).sort()).toEqual(['Story 0', 'Story 1', 'Story 3']);
  chapters.forEach(({ title, start }, index) => {
    const own = sentences.slice(3 * index, 3 * index + 3);
    const source = stories.find((one) => one.title === title)!;
    expect(own.map(({ text }) => text)).toEqual(source.sentences.slice(0, 3).map(({ text }) => text));
    expect(own[0]).toMatchObject({ speaker: source.speakers[0], start: expect.closeTo(start + 0.15, 2) });
    expect(own[0].words).toHaveLength(own[0].text.split(' ').length);
    expect(level(between(start, own[2].end))).toBeCloseTo(-23, 0);
    expect(level(between(own[0].end + 0.1, own[1].start - 0.1))).toBeLessThan(-45);
    if (index > 0) expect(level(between(start - 1.9, start - 0.1))).toBeCloseTo(-23, 1);
  });

  expect((await segue(args, { cwd })).stderr).toMatch(/shows is not empty/);
});

test('a damaged index and too few stories are refused', async () => {
  const folder = scratchFolder();
  const output = join(folder, 'shows');
  await expect(joinStories(folder, { output })).rejects.toThrow(/fewer than two stories/);
  writeFileSync(join(folder, 'fragments.json'), '[{"id": 3}]');
  await expect(joinStories(folder, { output })).rejects.toThrow(/fragments.json is not laid out/);
});
