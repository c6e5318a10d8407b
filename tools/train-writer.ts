// npm run train:writer -- DATA/podcasts --work DIR [-o FILE]
// The work folder takes 22 GB. A run goes on from what it finds there.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Random } from '../src/core/random.ts';
import type { Task } from '../src/core/task.ts';
import { writeFileAtomic } from '../src/files/atomic.ts';
import { digest } from '../src/files/digest.ts';
import { newAdapters } from '../src/nn/adapters.ts';
import { decodeSafetensors, digestWeights, encodeSafetensors } from '../src/nn/safetensors.ts';
import { ChatFormat } from '../src/titles/writer/chat.ts';
import { LanguageModel } from '../src/titles/writer/language-model.ts';
import { layersOf, linearLayers } from '../src/titles/writer/llama.ts';
import { LANGUAGE_MODEL, WRITER_FORMAT, WRITER_PATH } from '../src/titles/writer/writer.ts';
import { trainAdapters } from './titles/adapters.ts';
import { openTools } from './titles/corpus.ts';
import { type GradedDrafts, type LabelledExcerpt, titledPrompts } from './titles/examples.ts';
import { readJsonLines, readLabels } from './titles/grades.ts';
import { storedPrompts } from './titles/prompt-store.ts';

const RANK = 16;
const RATE = 1e-3;
const REPORT_EVERY = 25;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    work: { type: 'string' },
    threads: { type: 'string' },
    output: { type: 'string', short: 'o', default: WRITER_PATH },
  },
});
const [podcasts] = positionals;
if (!podcasts || !values.work) {
  console.error('Name the folder of podcasts that holds model-titles.jsonl, and a --work folder.');
  process.exit(2);
}
const task: Task = {
  onProgress: ({ stage, done, total }) => {
    if (stage === 'train' && done % REPORT_EVERY === 0) console.error(`Step ${done} of ${total}`);
  },
};

const { machine } = openTools({ threads: Number(values.threads) || undefined });
const model = await LanguageModel.load(machine.runtime, LANGUAGE_MODEL, task);
const chat = new ChatFormat(model.tokeniser);
const pretrained = await machine.runtime.weights(LANGUAGE_MODEL, task);
const adapters = newAdapters(pretrained, linearLayers(layersOf(model.config)), RANK, new Random(1));

const labelled = await readJsonLines<LabelledExcerpt>(join(podcasts, 'model-titles.jsonl'));
const examples = titledPrompts(labelled, await readLabels<GradedDrafts>('drafts'), chat);
const epochs = [examples, examples];
const trained = await trainAdapters(
  {
    config: model.config,
    chat,
    read: storedPrompts(join(values.work, 'prompts'), model),
    pretrained,
    adapters,
    epochs,
    rate: RATE,
    checkpoint: join(values.work, `${digest([JSON.stringify([RANK, RATE, epochs])])}.checkpoint`),
  },
  machine.runtime,
  task,
);
await model.dispose();

// The checksum stands for the weights as they are shipped, in 16 bits.
const learned = decodeSafetensors(encodeSafetensors({ weights: trained, metadata: {} }, 'BF16')).weights;
const metadata = { format: WRITER_FORMAT, checksum: digestWeights(learned) };
await writeFileAtomic(values.output, encodeSafetensors({ weights: learned, metadata }, 'BF16'));
console.error(`Wrote ${values.output}. Grade its drafts, and run train:judges.`);
