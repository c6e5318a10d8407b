import type { Task } from '../core/task.ts';
import type { Word } from '../core/transcript.ts';
import { electLanguage, type Vote } from './language.ts';
import type { Whisper } from './load.ts';
import type { Replica } from './replica.ts';
import { type Attempt, isInvented, settleAttempt } from './retries.ts';
import { samplesOf, type Window } from './windows.ts';
import { joinRuns, toWords } from './words.ts';

/** The language is chosen over this many windows, so that an opening advert or song doesn't decide it. */
const VOTERS = 8;

/** One recording on its way through Whisper. Each replica takes the next window whenever it is free. */
export class Transcription {
  readonly #whisper: Whisper;
  readonly #windows: AsyncIterator<Window>;
  readonly #task: Task;
  readonly #failure = new AbortController();
  readonly #signal: AbortSignal;
  readonly #retries: Attempt[] = [];
  readonly #votes: Promise<Vote>[] = [];
  readonly #runs: Word[][] = [];
  #language: string | undefined;

  /** `task` hears of progress as `done` alone. Without a `language`, it is detected. */
  constructor(whisper: Whisper, windows: AsyncIterable<Window>, language: string | undefined, task: Task) {
    this.#whisper = whisper;
    this.#windows = windows[Symbol.asyncIterator]();
    this.#language = language;
    this.#task = task;
    this.#signal = AbortSignal.any([this.#failure.signal, ...(task.signal ? [task.signal] : [])]);
  }

  /** Resolves or rejects only once the replicas are idle and empty. */
  async run(): Promise<{ words: Word[]; language?: string }> {
    const { replicas } = this.#whisper;
    const clear = (): Promise<unknown> =>
      Promise.allSettled(replicas.map((replica) => replica.call('clear')));
    this.#signal.addEventListener('abort', clear);
    await Promise.all(
      replicas.map((replica) => this.#work(replica).catch((error) => this.#failure.abort(error))),
    );
    this.#signal.removeEventListener('abort', clear);
    await Promise.all([clear(), this.#windows.return?.()]);
    this.#signal.throwIfAborted();
    return { words: joinRuns(this.#runs), language: this.#language };
  }

  async #work(replica: Replica): Promise<void> {
    for (let batch = await this.#fill(replica); batch.length > 0; batch = await this.#fill(replica)) {
      this.#language ??= electLanguage(await Promise.all(this.#votes));
      const readings = await replica.call('read', this.#language);
      this.#signal.throwIfAborted();
      for (const [index, attempt] of batch.entries()) {
        const reading = readings[index]!;
        const tokens = isInvented(reading, attempt) ? [] : reading.tokens;
        const { settled, again } = settleAttempt(
          attempt,
          toWords(tokens, attempt.window, this.#whisper.spell, this.#language),
        );
        this.#runs.push(settled);
        this.#retries.push(...again);
      }
    }
  }

  /** Has a replica hear windows until its batch is full or none is left. */
  async #fill(replica: Replica): Promise<Attempt[]> {
    const { batchSize } = this.#whisper;
    const batch: Attempt[] = [];
    while (batch.length < batchSize) {
      const attempt = this.#retries.shift() ?? (await this.#firstAttempt());
      this.#signal.throwIfAborted();
      if (!attempt) break;
      batch.push(attempt);
      const samples = samplesOf(attempt.window);
      const heard = replica.call('hear', samples);
      // No more voters than fill one batch, so that all have been asked before any replica reads.
      if (!this.#language && this.#votes.length < Math.min(VOTERS, batchSize)) {
        const vote = heard.then(async () => ({
          weight: samples.length,
          probabilities: await replica.call('languages'),
        }));
        this.#votes.push(vote);
        await vote;
      }
      await heard;
    }
    return batch;
  }

  async #firstAttempt(): Promise<Attempt | undefined> {
    const { done, value: window } = await this.#windows.next();
    if (done) return undefined;
    this.#task.onProgress?.({ stage: 'transcribe', done: window[0]!.start });
    return { window, retries: 0, earlier: [] };
  }
}
