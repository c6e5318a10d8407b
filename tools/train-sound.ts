// npm run train:sound -- DIR --exclude FILE [--threads N] [-o FILE]
// DIR holds news-stories, librispeech and esc10. FILE names the stories that are kept for testing.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Task } from '../src/core/task.ts';
import { readText } from '../src/files/text.ts';
import { readStories } from '../src/papers/joining/stories.ts';
import { PipelineContext } from '../src/pipeline/context.ts';
import { SOUND_MODEL_PATH, writeSoundModel } from '../src/sound/model.ts';
import { fitEmbedder } from './sound/fit-embedder.ts';
import { fitFusion, hearShows } from './sound/fit-fusion.ts';
import { readLibrary } from './sound/library.ts';
import { abridge, readTakes, type Take } from './sound/takes.ts';

const SEED = 1;
/** Sentences that are taken from each story. */
const SENTENCES = 15;
/** Seconds kept at each end of a sentence. The correction hears none of its middle, so shows are made without. */
const SENTENCE_ENDS = 0.6;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    exclude: { type: 'string' },
    threads: { type: 'string' },
    output: { type: 'string', short: 'o', default: SOUND_MODEL_PATH },
  },
});
const [folder] = positionals;
if (!folder || !values.exclude) {
  console.error(
    'Name the folder of news-stories, librispeech and esc10, and the test stories as --exclude FILE.',
  );
  process.exit(2);
}

const task: Task = {
  onProgress: ({ subject, done }) => done === 1 && subject && console.error(`Training: ${subject}`),
};
const { runtime, transcriber } = new PipelineContext({ threads: Number(values.threads) || undefined });
const excluded = await readText(values.exclude);
const stories: Take[][] = [];
for (const name of ['news-stories', 'librispeech']) {
  for (const { audio, paragraphs } of await readStories(
    join(folder, name),
    (id) => !excluded.includes(id),
    transcriber,
    task,
  )) {
    const takes = await readTakes(audio, paragraphs.flat().slice(0, SENTENCES));
    stories.push(takes.map((take) => abridge(take, SENTENCE_ENDS)));
  }
}
const library = await readLibrary('training', join(folder, 'esc10'));
console.error(
  `${stories.length} stories, ${library.music.length} pieces of music and ${library.noises.length} other sounds`,
);

const embedder = await fitEmbedder(library, stories.flat(), SEED, runtime, task);
const fusion = await fitFusion(await hearShows(stories, library, embedder, SEED, task), SEED, task);
await writeSoundModel(values.output, { embedder, fusion });
console.error(`Wrote ${values.output}`);
