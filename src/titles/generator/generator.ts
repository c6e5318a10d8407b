import { fileURLToPath } from 'node:url';
import { SegueError } from '../../core/errors.ts';
import type { Task } from '../../core/task.ts';
import { mergeAdapters } from '../../nn/adapters.ts';
import type { Runtime } from '../../nn/runtime.ts';
import { digestWeights, readSafetensors } from '../../nn/safetensors.ts';
import type { Weights } from '../../nn/tensor.ts';
import { Tokeniser } from '../../nn/tokeniser.ts';
import type { Steering, TitleWriter, Written } from '../request.ts';
import { readerGraph, readPrompt, type Sessions, stepperGraph } from './graphs.ts';
import { searchTitles } from './search.ts';
import type { T5Config } from './t5.ts';
import { buildVocabulary } from './vocabulary.ts';

const ADAPTERS_PATH = fileURLToPath(new URL('../../../models/titles.safetensors', import.meta.url));
export const ADAPTERS_FORMAT = 'segue-title-adapters/1';

const SEARCH = { width: 6, margin: 2.5 };

/** A pretrained T5 with adapters that have learned to title chapters in English. */
export class TitleGenerator implements TitleWriter {
  readonly #sessions: Sessions;
  readonly #tokeniser: Tokeniser;
  readonly #promptTokens: number;

  private constructor(sessions: Sessions, tokeniser: Tokeniser, promptTokens: number) {
    this.#sessions = sessions;
    this.#tokeniser = tokeniser;
    this.#promptTokens = promptTokens;
  }

  /** The first use downloads the model that the adapters name, and folds them into it. */
  static async load(runtime: Runtime, task: Task, path = ADAPTERS_PATH): Promise<TitleGenerator> {
    const { weights: adapters, metadata } = await readSafetensors(path);
    const { format, base, tokens } = metadata;
    if (format !== ADAPTERS_FORMAT || !base)
      throw new SegueError('model', `${path} is damaged or from another version; install Segue again.`);
    const { precision } = runtime;
    const config = await runtime.json<T5Config>(base, 'config.json', task);
    const variant = `1 ${precision} ${digestWeights(adapters)}`;
    let merged: Weights | undefined;
    const open = (name: string, build: typeof readerGraph) =>
      runtime.prepare(base, `title ${name} ${variant}`, async () => {
        merged ??= mergeAdapters(new Map([...(await runtime.weights(base, task)), ...adapters]));
        return build(merged, config, precision);
      });
    const tokeniser = await Tokeniser.load(runtime, base, task);
    const reader = await open('reader', readerGraph);
    try {
      return new TitleGenerator(
        { reader, stepper: await open('stepper', stepperGraph) },
        tokeniser,
        Number(tokens),
      );
    } catch (error) {
      await reader.dispose();
      throw error;
    }
  }

  async write(prompt: string, steering: Steering): Promise<Written[]> {
    const vocabulary = buildVocabulary(steering, this.#tokeniser);
    const ids = this.#tokeniser.tokenise(prompt).slice(0, this.#promptTokens - 1);
    return searchTitles(await readPrompt(this.#sessions, ids, vocabulary.ids), vocabulary, SEARCH);
  }

  async dispose(): Promise<void> {
    await this.#sessions.reader.dispose();
    await this.#sessions.stepper.dispose();
  }
}
