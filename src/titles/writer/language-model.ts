import { allEnded } from '../../core/all-ended.ts';
import type { Task } from '../../core/task.ts';
import type { Runtime } from '../../nn/runtime.ts';
import { fromFloat16 } from '../../nn/safetensors.ts';
import type { Precision } from '../../nn/scope.ts';
import { bytesOf, floats, int64s, type Tensor, type Weights } from '../../nn/tensor.ts';
import { NetworkThread } from '../../nn/thread.ts';
import { Tokeniser } from '../../nn/tokeniser.ts';
import { type LlamaConfig, layersOf } from './llama.ts';
import { adapterNames, type Pass, type Prediction, type Result, sectionGraph } from './section.ts';
import { inSequence, type NewToken, tokenInputs } from './tokens.ts';
import type { Methods, WorkerSetup } from './worker.ts';

/**
 * The layers are cut into sections, each in a thread of its own, and one works on a group of texts while the next
 * works on another. One run's small operators can't keep two cores busy, and a second copy would double the memory.
 */
export const SECTIONS = 2;

/** Node 20 starts threads only from JavaScript, so this leads to the built file from `src` and `dist` alike. */
const WORKER = new URL('../../../dist/titles/writer/worker.js', import.meta.url);

/** Texts whose prompts have been read into a cache. */
export interface Texts {
  /** The prompts' lengths. */
  prompts: number[];
  capacity: number;
  /** Reads new tokens for each text into the slots from `slot` on, and predicts what follows those from `firstScored` on. */
  predict(tokens: readonly NewToken[][], slot: number, firstScored: number): Promise<Prediction>;
}

interface SectionThread {
  layers: number[];
  thread: NetworkThread<Methods>;
}

function startSections({ threads, device, precision }: Runtime, config: LlamaConfig): SectionThread[] {
  return Array.from({ length: SECTIONS }, (_, index) => {
    const layers = layersOf(config).filter(
      (layer) => Math.floor((layer * SECTIONS) / config.num_hidden_layers) === index,
    );
    const hardware = { device, threads: Math.floor((threads + index) / SECTIONS) || 1 };
    const setup: WorkerSetup = { config, layers, precision, hardware };
    return { layers, thread: new NetworkThread<Methods>(WORKER, setup, 'The title writer') };
  });
}

/** Names a section's graph on disk. Raise the number with any change to what it computes. */
function variantOf(section: number, precision: Precision): string {
  return `language model 4 ${section + 1}/${SECTIONS} ${precision}`;
}

function inputsOf(tokens: readonly NewToken[][], capacity: number, firstScored: number): Pass['inputs'] {
  return { ...tokenInputs(tokens, capacity), firstScored: int64s([firstScored]) };
}

function promptPass(ids: readonly number[]): Pass {
  return { inputs: inputsOf([inSequence(ids, 0, 0)], 0, ids.length - 1), isPrompt: true };
}

/**
 * A pretrained language model whose adapters act only on its reply. The prompt is read as pretrained, so
 * training reads each prompt once, and one reading serves any number of replies.
 */
export class LanguageModel {
  readonly config: LlamaConfig;
  readonly tokeniser: Tokeniser;
  readonly #sections: SectionThread[];
  /** The numbers of the caches that are in use. */
  readonly #taken = new Set<number>();
  /** With too few cores for all sections, passes take turns, and this is the latest. */
  #turn: Promise<unknown> | undefined;

  private constructor(config: LlamaConfig, tokeniser: Tokeniser, sections: SectionThread[], threads: number) {
    this.config = config;
    this.tokeniser = tokeniser;
    this.#sections = sections;
    if (threads < SECTIONS) this.#turn = Promise.resolve();
  }

  /** Whether it has been loaded on this machine before, and so needs no download and no building. */
  static async isPrepared(runtime: Runtime, name: string): Promise<boolean> {
    const variants = Array.from({ length: SECTIONS }, (_, section) => variantOf(section, runtime.precision));
    return (await Promise.all(variants.map((variant) => runtime.isPrepared(name, variant)))).every(Boolean);
  }

  static async load(runtime: Runtime, name: string, task: Task): Promise<LanguageModel> {
    const { precision, threads } = runtime;
    const config = await runtime.json<LlamaConfig>(name, 'config.json', task);
    const sections = startSections(runtime, config);
    let weights: Promise<Weights> | undefined;
    const open = ({ layers, thread }: SectionThread, section: number): Promise<unknown> =>
      runtime.prepareFile(
        name,
        variantOf(section, precision),
        async () => {
          weights ??= runtime.weights(name, task);
          return sectionGraph(await weights, config, layers, precision);
        },
        (path) => thread.call('open', path),
      );
    try {
      // The threads start while this one reads the vocabulary.
      const tokeniser = await Tokeniser.load(runtime, name, task);
      await allEnded(sections.map(open));
      return new LanguageModel(config, tokeniser, sections, threads);
    } catch (error) {
      await Promise.all(sections.map(({ thread }) => thread.dispose()));
      throw error;
    }
  }

  /** Replies are read with the adapters among these weights from now on. */
  async adapt(learned: Weights): Promise<void> {
    const among = (layers: number[]): Weights =>
      new Map(adapterNames(layers).map((name) => [name, learned.get(name)!]));
    await Promise.all(this.#sections.map(({ layers, thread }) => thread.call('adapt', among(layers))));
  }

  /** A prompt's keys and values, as a `KeyValueCache` of float32 takes them. */
  async readPrompt(ids: readonly number[]): Promise<Tensor[]> {
    const parts = (await this.#read(promptPass(ids))).flatMap(({ added }) => added);
    return parts.map((part) =>
      floats(part.data instanceof Float32Array ? part.data : fromFloat16(bytesOf(part)), part.dims),
    );
  }

  /** Reads prompts into a cache that has `slots` beyond the longest, and lends it to `use`. */
  async withPrompts<Made>(
    prompts: readonly number[][],
    slots: number,
    use: (texts: Texts) => Promise<Made>,
  ): Promise<Made> {
    const lengths = prompts.map(({ length }) => length);
    const capacity = Math.max(...lengths) + slots;
    let cache = 0;
    while (this.#taken.has(cache)) cache++;
    this.#taken.add(cache);
    const predict: Texts['predict'] = async (tokens, slot, firstScored) => {
      const inputs = inputsOf(tokens, capacity, firstScored);
      return (await this.#read({ inputs, isPrompt: false, place: { cache, text: 0, slot } })).at(-1)!;
    };
    try {
      await allEnded<unknown>([
        ...this.#sections.map(({ thread }) =>
          thread.call('reserve', { cache, texts: prompts.length, capacity }),
        ),
        ...prompts.map((ids, text) => this.#read({ ...promptPass(ids), place: { cache, text, slot: 0 } })),
      ]);
      return await use({ prompts: lengths, capacity, predict });
    } finally {
      this.#taken.delete(cache);
    }
  }

  async dispose(): Promise<void> {
    await Promise.all(this.#sections.map(({ thread }) => thread.dispose()));
  }

  /** Each section's result. */
  #read(pass: Pass): Promise<Result[]> {
    const read = async (): Promise<Result[]> => {
      const results: Result[] = [];
      for (const { thread } of this.#sections) {
        const hidden = results.at(-1)?.hidden;
        results.push(
          await thread.call('read', { ...pass, inputs: { ...pass.inputs, ...(hidden && { hidden }) } }),
        );
      }
      return results;
    };
    if (!this.#turn) return read();
    const results = this.#turn.then(read, read);
    this.#turn = results;
    return results;
  }
}
