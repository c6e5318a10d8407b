import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { SAMPLE_RATE } from '../../src/audio/decode.ts';
import { toPcm, wavHeader } from '../../src/audio/wav.ts';
import { formatChapters, readChapters, readTranscript, Segue } from '../../src/index.ts';
import { boundaryF1 } from '../../src/metrics.ts';
import { Session } from '../../src/nn/session.ts';
import { LanguageModel } from '../../src/titles/writer/language-model.ts';
import { decodeAll, example } from '../support/audio.ts';
import { scratchFolder } from '../support/cli.ts';
import { withModels } from '../support/own-cache.ts';

const [segue, uncached] = [await Segue.load(), await Segue.load({ cache: false })];
afterAll(() => Promise.all([segue.dispose(), uncached.dispose()]));

const startsOf = ({ chapters }) => chapters.map(({ start }) => start);
const truth = startsOf(await readChapters(example('reference.json')));

/** The analysis is made afresh, to see its stages. Titles that another test has had written are not. */
async function chaptersAndStages(input) {
  const stages = new Set();
  const analysis = await uncached.analyse(input, { onProgress: ({ stage }) => stages.add(stage) });
  const result = await segue.chapters(analysis);
  return { ...result, warnings: [...analysis.warnings, ...result.warnings], stages };
}

test('a transcript gives the show’s topics, end to end from zero', async () => {
  const { chapters, duration, warnings, stages } = await chaptersAndStages(example('vtt'));
  expect(boundaryF1(truth, startsOf({ chapters }), 1)).toBeGreaterThan(0.85);
  expect([0, ...chapters.map(({ end }) => end)]).toEqual([...startsOf({ chapters }), duration]);
  expect(chapters.map(({ title }) => title).join()).toMatch(/sourdough.*Jupiter.*tire.*bees.*interest/i);
  expect(chapters.every(({ confidence }) => confidence > 0 && confidence <= 1)).toBe(true);
  expect([warnings, stages.has('transcribe')]).toEqual([[], false]);
});

test('audio alone gives them too, with show notes of the same name beside it', async () => {
  const folder = scratchFolder();
  copyFileSync(example('mp3'), join(folder, 'ep.mp3'));
  writeFileSync(
    join(folder, 'ep.txt'),
    'This week: bread, planets and more. Subscribe, and leave us a review.',
  );
  const result = await chaptersAndStages(join(folder, 'ep.mp3'));
  expect(boundaryF1(truth, startsOf(result), 1)).toBeGreaterThan(0.85);
  expect(result.stages).toContain('transcribe');
});

test('the title writer loads beside the boundaries of a new recording, and not at all for a known one', async () => {
  const cacheFolder = withModels(scratchFolder());
  const audio = join(scratchFolder(), 'ep.wav');
  const pcm = toPcm((await decodeAll(example('mp3'))).subarray(26 * SAMPLE_RATE, 80 * SAMPLE_RATE));
  writeFileSync(audio, Buffer.concat([wavHeader(pcm.length, SAMPLE_RATE), pcm]));
  // This builds the writer's graphs, if no test has yet.
  await segue.chapters(example('vtt'));
  const steps = async () => {
    await using fresh = await Segue.load({ cacheFolder });
    const loads = vi.spyOn(LanguageModel, 'load');
    const loadsAtEmbedding = [];
    await fresh.chapters(audio, {
      onProgress: ({ stage }) => stage === 'embed' && loadsAtEmbedding.push(loads.mock.calls.length),
    });
    const counts = [loadsAtEmbedding[0], loads.mock.calls.length];
    loads.mockRestore();
    return counts;
  };
  expect(await steps()).toEqual([1, 1]);
  expect(await steps()).toEqual([undefined, 0]);
});

test('audio with its transcript is listened to, and not recognised', async () => {
  const result = await chaptersAndStages(example('mp3'));
  expect(boundaryF1(truth, startsOf(result), 1)).toBeGreaterThan(0.85);
  expect([result.stages.has('listen'), result.stages.has('transcribe')]).toEqual([true, false]);
});

test('a second layout of the same episode runs no boundary network, and retitles only what changed', async () => {
  const cacheFolder = withModels(scratchFolder());
  const layOut = async (options) => {
    const fresh = await Segue.load({ cacheFolder });
    const runs = vi.spyOn(Session.prototype, 'run');
    const prompts = vi.spyOn(LanguageModel.prototype, 'withPrompts');
    const stages = new Set();
    const result = await fresh.chapters(example('vtt'), {
      ...options,
      onProgress: ({ stage }) => stages.add(stage),
    });
    const segmented = runs.mock.calls.some(([inputs]) => 'features/cohesion' in inputs);
    const titled = prompts.mock.calls.flatMap(([group]) => group).length;
    vi.restoreAllMocks();
    await fresh.dispose();
    const spans = result.chapters.flatMap(({ start, end, kind }) => (kind ? [] : `${start} ${end}`));
    return { ...result, stages, segmented, titled, spans };
  };
  const first = await layOut({});
  const second = await layOut({ detail: 'coarse' });
  expect([first.segmented, first.stages.has('embed')]).toEqual([true, true]);
  expect([second.segmented, second.stages.has('embed')]).toEqual([false, false]);
  expect(second.scores).toEqual(first.scores);
  expect(second.chapters.length).toBeLessThan(first.chapters.length);
  expect(second.titled).toBe(second.spans.filter((span) => !first.spans.includes(span)).length);

  // One start comes a sentence later, which changes the chapters on both sides of it.
  const next = first.transcript.sentences.find(({ start }) => start > first.chapters[2].start + 1).start;
  const moved = await layOut({ at: startsOf(first).with(2, next) });
  expect(moved.spans.length).toBeGreaterThan(2);
  expect(moved.titled).toBeLessThanOrEqual(2);
  expect(moved.titled).toBeGreaterThan(0);
});

describe('an analysis that has been through JSON', async () => {
  const analysis = JSON.parse(JSON.stringify(await segue.analyse(example('vtt'))));

  test('is laid out by count, length or given starts', async () => {
    expect((await segue.chapters(analysis, { count: 3 })).chapters).toHaveLength(3);
    expect(startsOf(await segue.chapters(analysis, { at: [100.5, 0] }))).toEqual([0, 100.5]);
    const { chapters, warnings } = await segue.chapters(analysis, { count: 9, minLength: 90 });
    expect(chapters.every(({ start, end }) => end - start >= 90)).toBe(true);
    expect(warnings.map(({ code }) => code)).toEqual(['fewer-chapters']);
  });

  test.each([
    { count: 0 },
    { count: 2, detail: 'fine' },
    { detail: 'huge' },
    { at: [] },
    { minLength: -1 },
    { language: 'xx' },
    { chapters: 3 },
    { only: [0] },
    { at: [0, 60], only: [2] },
    { hints: ['Ada'] },
    { titleEndpoint: { url: 'nowhere', model: 'any' } },
  ])('refuses %j', (options) =>
    expect(segue.chapters(analysis, options)).rejects.toMatchObject({ code: 'usage' }),
  );
});

test('another language is chaptered by the multilingual model, with no flag', async () => {
  const texts = `Ein Sauerteig braucht nur Mehl und Wasser. Der Teig ruht über Nacht in der warmen Küche.
    Wilde Hefe lässt den Sauerteig aufgehen. Am Morgen kneten wir ihn mit frischem Mehl und etwas Salz.
    Dann backen wir das Brot im heißen Ofen. Der Dampf gibt dem Brot seine knusprige Kruste.
    Den Rest vom Sauerteig stellen wir in den Kühlschrank. So gibt es jede Woche frisches Brot.
    Kommen wir nun zum Jupiter und seinen Monden. Mit einem Fernrohr sieht man vier Monde am Himmel.
    Sie kreisen in wenigen Tagen um den Planeten. Der größte Mond des Jupiter heißt Ganymed.
    Unter dem Eis von Europa liegt ein tiefer Ozean. Eine Raumsonde soll diesen Mond bald untersuchen.
    Der Jupiter selbst besteht fast nur aus Gas. Kein anderer Planet der Sonne ist so schwer.`.split(
    /(?<=\.)\s+/,
  );
  const sentences = texts.map((text, index) => ({ start: 7 * index, end: 7 * index + 7, text }));
  const { chapters, transcript } = await segue.chapters({ sentences, duration: 112 }, { count: 2 });
  expect([transcript.language, chapters[1].start]).toEqual(['de', 56]);
  expect((await segue.chapters(transcript)).chapters.length).toBeLessThanOrEqual(3);
  expect(chapters[1].title).toMatch(/Mond|Jupiter|Planet|Fernrohr/);
});

test('given starts are titled without scoring, and the result can still be laid out anew', async () => {
  const subjects = new Set();
  const onProgress = ({ stage, subject }) => stage === 'embed' && subjects.add(subject);
  const titled = await uncached.chapters(example('vtt'), { at: [0, 100], onProgress });
  expect([titled.scores, startsOf(titled)]).toEqual([[], [0, 100]]);
  expect([...subjects].filter((subject) => subject !== 'sentences')).toEqual([]);
  expect((await segue.chapters(titled, { count: 3 })).chapters).toHaveLength(3);
});

test('a transcript whose times go back is refused', async () => {
  const transcript = await readTranscript(example('vtt'));
  transcript.sentences.reverse();
  await expect(segue.chapters(transcript)).rejects.toThrow(/sentences\[1\]/);
});

test('an analysis whose scores don’t match its sentences is refused', async () => {
  const analysis = { transcript: await readTranscript(example('vtt')), scores: [1] };
  await expect(segue.chapters(analysis)).rejects.toThrow(/one of `scores` for each sentence/);
});

test('a stopped call rejects with its reason, and spares a call beside it', async () => {
  const fresh = await Segue.load({ cache: false });
  const stop = new AbortController();
  const stopped = fresh.chapters(example('vtt'), {
    signal: stop.signal,
    onProgress: () => stop.abort('enough'),
  });
  const other = fresh.chapters(example('vtt'), { count: 2 });
  await expect(stopped).rejects.toBe('enough');
  await fresh[Symbol.asyncDispose]();
  expect((await other).chapters.length).toBe(2);
  await expect(fresh.chapters(example('vtt'))).rejects.toThrow(/disposed/);
});

test('a bare array is refused as a list of chapters', () => {
  expect(() => formatChapters([{ start: 0, title: 'One' }], 'json')).toThrow('give `{ chapters: [...] }`');
});
