import { fileURLToPath } from 'node:url';
import { allEnded } from '../../core/all-ended.ts';
import { SegueError } from '../../core/errors.ts';
import { Loaded } from '../../core/loaded.ts';
import type { Task } from '../../core/task.ts';
import { jsonCodec, type ResultCache } from '../../files/result-cache.ts';
import type { Runtime } from '../../nn/runtime.ts';
import { readSafetensors } from '../../nn/safetensors.ts';
import type { Weights } from '../../nn/tensor.ts';
import { type Described, judgeDraft, readJudge } from '../judge.ts';
import type { Machine, Reading, Titler } from '../titler.ts';
import type { Excerpt } from './chat.ts';
import { excerptMaker } from './excerpt.ts';
import { describeTitles, type Written } from './judge.ts';
import { LanguageModel, SECTIONS } from './language-model.ts';
import { inGroups, type ReplyWriter, replyWriter } from './replies.ts';
import { Speller } from './spelling.ts';

export const LANGUAGE_MODEL = 'HuggingFaceTB/SmolLM2-360M-Instruct';
export const WRITER_PATH = fileURLToPath(new URL('../../../models/writer.safetensors', import.meta.url));
export const WRITER_FORMAT = 'segue-writer/1';

/** What Segue ships of the writer. `checksum` stands for the weights. */
export interface WriterFile {
  learned: Weights;
  checksum: string;
}

export async function readWriter(path = WRITER_PATH): Promise<WriterFile> {
  const { weights, metadata } = await readSafetensors(path);
  if (metadata.format !== WRITER_FORMAT)
    throw new SegueError('model', `${path} is damaged or from another version; install Segue again.`);
  return { learned: weights, checksum: metadata.checksum! };
}

/** The titles that can be trusted to name only whom the episode does, spelt as it spells them. */
function respelt(titles: readonly Written[], speller: Speller): Written[] {
  const spelt = titles.flatMap((title) => {
    const text = speller.spell(title.text);
    return text ? { ...title, text } : [];
  });
  return spelt.filter(({ text }, index) => spelt.findIndex((other) => other.text === text) === index);
}

export class Writer {
  readonly #file: WriterFile;
  readonly #runtime: Runtime;
  readonly #cache: ResultCache;
  readonly #loaded = new Loaded();

  constructor(file: WriterFile, { runtime, cache }: Machine) {
    this.#file = file;
    this.#runtime = runtime;
    this.#cache = cache;
  }

  /** Each wanted chapter's titles, with all that the judge weighs. */
  async describe(reading: Reading, wanted: readonly number[], task: Task): Promise<Described[][]> {
    const { episode } = reading;
    const excerptOf = excerptMaker(episode);
    const excerpts = wanted.map((index) => excerptOf(episode.passages[index]!));
    const written = await this.#write(
      excerpts.filter((excerpt) => excerpt !== undefined),
      task,
    );
    const speller = new Speller(episode);
    const described: Described[][] = [];
    for (const [place, index] of wanted.entries())
      described.push(
        await describeTitles(respelt(written.get(excerpts[place]!) ?? [], speller), reading, index),
      );
    return described;
  }

  /** Starts to load the language model, unless that is long work that the user should hear of. */
  async warmUp(): Promise<void> {
    // Whoever needs the model tries again, and reports the failure.
    if (await LanguageModel.isPrepared(this.#runtime, LANGUAGE_MODEL)) this.#model({}).catch(() => {});
  }

  dispose(): Promise<void> {
    return this.#loaded.dispose();
  }

  #model(task: Task): Promise<{ write: ReplyWriter }> {
    return this.#loaded.get('model', async () => {
      const model = await LanguageModel.load(this.#runtime, LANGUAGE_MODEL, task);
      try {
        return { write: await replyWriter(model, this.#file.learned), dispose: () => model.dispose() };
      } catch (error) {
        await model.dispose();
        throw error;
      }
    });
  }

  /** The language model loads only for an excerpt that it hasn't titled before. */
  async #write(excerpts: readonly Excerpt[], task: Task): Promise<Map<Excerpt, Written[]>> {
    const codec = jsonCodec<Written[]>();
    const keyOf = (excerpt: Excerpt): string[] => [
      writer.id,
      this.#file.checksum,
      this.#runtime.precision,
      JSON.stringify(excerpt),
    ];
    const written = new Map<Excerpt, Written[]>();
    for (const excerpt of excerpts) {
      const kept = await this.#cache.find(keyOf(excerpt), codec);
      if (kept) written.set(excerpt, kept);
    }
    const missing = excerpts.filter((excerpt) => !written.has(excerpt));
    if (missing.length === 0) return written;

    const { write } = await this.#model(task);
    const report = (): void =>
      task.onProgress?.({ stage: 'title', done: written.size, total: excerpts.length });
    const groups = inGroups(missing);
    const work = async (): Promise<void> => {
      for (let group = groups.shift(); group; group = groups.shift()) {
        task.signal?.throwIfAborted();
        for (const [place, titles] of (await write(group)).entries()) {
          written.set(group[place]!, titles);
          await this.#cache.keep(keyOf(group[place]!), codec, titles, task);
        }
        report();
      }
    };
    report();
    await allEnded(Array.from({ length: SECTIONS }, work));
    return written;
  }
}

/** A small language model, tuned to title an excerpt of a chapter, and a judge of what it writes. */
export const writer: Titler = {
  id: 'writer 3',
  assets: [{ model: LANGUAGE_MODEL, files: ['config.json', 'tokenizer.json'] }],
  writes: (language) => language === 'en',
  async load(machine) {
    const [own, judge] = [new Writer(await readWriter(), machine), await readJudge('writer')];
    return {
      async draft(reading, wanted, task) {
        const described = await own.describe(reading, wanted, task);
        return described.map((titles) => titles.map((title) => judgeDraft(title, judge)));
      },
      warmUp: () => own.warmUp(),
      dispose: () => own.dispose(),
    };
  },
};
