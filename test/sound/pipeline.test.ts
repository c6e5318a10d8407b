import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readModel } from '../../src/boundaries/model.ts';
import { embedChapters, Segue, train, writeChapters } from '../../src/index.ts';
import { ffmpeg } from '../support/audio.ts';
import { segue as command, scratchFolder } from '../support/cli.ts';
import { inAnotherVoice, JINGLE, near, OTHER_TUNE, overMusic, record, startsOf, topics } from './support.ts';

const segue = await Segue.load();
afterAll(() => segue.dispose());

const [bread, moons, tire, bees] = topics;
const withJingles = () => record([...bread, JINGLE, ...moons, JINGLE, ...tire]);

test('a chapter at a jingle starts with it, as do its candidate and a later layout', async () => {
  const { audio, sounds } = withJingles();
  const result = await segue.chapters(audio);
  expect(startsOf(result)).toEqual(near(sounds));
  expect(result.candidates.slice(0, 2).map(({ start }) => start)).toEqual(
    expect.arrayContaining(startsOf(result)),
  );
  expect(result.chapters[1].title).toMatch(/Jupiter|moons/i);
  const stored = JSON.parse(JSON.stringify(await segue.analyse(audio)));
  expect(startsOf(await segue.chapters(stored, { count: 3 }))).toEqual(startsOf(result));
});

test('the command does the same from an MP3 alone', async () => {
  const { audio, sounds } = withJingles();
  const mp3 = ffmpeg(audio, '-b:a 48k', join(scratchFolder(), 'ep.mp3'));
  const { stdout } = await command([mp3, '--format', 'json']);
  expect(
    JSON.parse(stdout)
      .chapters.slice(1)
      .map(({ startTime }) => startTime),
  ).toEqual(near(sounds));
});

test('a jingle that marks the other chapters raises the probability of a doubtful one', async () => {
  const { audio, transcript } = record([
    ...bread,
    JINGLE,
    ...moons,
    JINGLE,
    ...tire.slice(0, 5),
    JINGLE,
    ...tire.slice(5),
    JINGLE,
    ...bees,
  ]);
  const doubtful = bread.length + moons.length + 5;
  const [heard, read] = [await segue.analyse(audio), await segue.analyse(transcript)];
  expect(heard.scores[doubtful]).toBeGreaterThan(5 * read.scores[doubtful]);
});

test.each([
  ['another voice', (rest) => rest.map(inAnotherVoice)],
  ['music under the speech', (rest) => rest.map(overMusic)],
  ['a piece of music', (rest) => [OTHER_TUNE, ...rest]],
])('%s in the middle of a topic starts no chapter', async (_, change) => {
  const { audio, sentences } = record([...bread, ...moons.slice(0, 5), ...change(moons.slice(5)), ...tire]);
  const starts = startsOf(await segue.chapters(audio));
  expect(starts).toContainEqual(expect.closeTo(sentences[bread.length].start, 0));
  expect(starts.filter((start) => Math.abs(start - sentences[bread.length + 5].start) < 15)).toEqual([]);
});

test('a recording is listened to once, with or without recognition, even after chapters are embedded', async () => {
  const mp3 = ffmpeg(
    record([...bread.slice(0, 2), JINGLE, ...moons.slice(0, 2)]).audio,
    '-metadata title=x',
    join(scratchFolder(), 'ep.mp3'),
  );
  const stagesOf = async () => {
    const stages = new Set();
    const { jingles } = await segue.analyse(mp3, { onProgress: ({ stage }) => stages.add(stage) });
    return { jingles: jingles.length, listens: stages.has('listen'), transcribes: stages.has('transcribe') };
  };
  expect(await stagesOf()).toEqual({ jingles: 1, listens: false, transcribes: true });
  await embedChapters(mp3, { chapters: [{ start: 0, title: 'All' }] });
  expect(await stagesOf()).toEqual({ jingles: 1, listens: false, transcribes: false });
});

test('a text beside the audio that is in an unknown encoding is passed over with a warning', async () => {
  const { audio, transcript } = record(bread.slice(0, 1));
  rmSync(transcript);
  writeFileSync(transcript.replace(/vtt$/, 'txt'), 'Un café au lait.', 'latin1');
  const result = await segue.transcribe(audio);
  expect(result.warnings).toEqual([{ code: 'unread-transcript', message: expect.stringContaining('UTF-8') }]);
  expect(result.transcript.sentences).not.toEqual([]);
});

test('adapting the default keeps the jingle that starts a show’s chapters, and no other music', async () => {
  const folder = scratchFolder();
  // The jingle falls in the middle of topics, so that nothing in the words could find these chapters.
  const episode = (first, second) => [
    ...first.slice(0, 6),
    JINGLE,
    ...first.slice(6),
    OTHER_TUNE,
    ...second.slice(0, 4),
    JINGLE,
    ...second.slice(4),
  ];
  for (const [name, parts] of [episode(bread, moons), episode(moons, tire)].entries()) {
    const { sounds } = record(parts, `${name}`, folder);
    const chapters = [0, sounds[0], sounds[2]].map((start) => ({ start, title: 'Part' }));
    await writeChapters(join(folder, `${name}.chapters.json`), { chapters });
  }
  const output = join(scratchFolder(), 'show.safetensors');
  await train([folder], { from: 'default', output, epochs: 1 });
  expect((await readModel(output)).weights.get('jingles.probabilities').data).toHaveLength(1);

  const unseen = record(episode(bees, topics[4]));
  const mp3 = ffmpeg(unseen.audio, '-b:a 32k -af volume=0.4', unseen.audio.replace(/wav$/, 'mp3'));
  rmSync(unseen.audio);
  const own = await Segue.load({ model: output });
  const result = await own.chapters(mp3).finally(() => own.dispose());
  expect(startsOf(result)).toEqual(near([unseen.sounds[0], unseen.sounds[2]]));
});
