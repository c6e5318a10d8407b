import type { Task } from '../core/task.ts';
import type { Word } from '../core/transcript.ts';
import { electLanguage, type Stretch, type Vote } from './language.ts';
import type { Replica, Whisper } from './load.ts';
import { confirm, type Hints, promptFor, type Suspect } from './names/hints.ts';
import { type Attempt, isInvented, settleAttempt } from './retries.ts';
import { Seams } from './seams.ts';
import type { Expectation, Reading } from './whisper/batch.ts';
import { piecesOf, samplesOf, secondsOf, type Window } from './windows.ts';
import { joinRuns, toWords } from './words.ts';

/** The language is chosen over this many windows, so that an opening advert or song doesn't decide it. */
const VOTERS = 8;
/** Where the language changes, speech is heard again in pieces of about a sentence. */
const PIECE_SECONDS = 5;

/** What has been made of a passage. It is kept to the end, and so holds no samples. */
interface Results {
  runs: Word[][];
  stretches: Stretch[];
}

/** One of the recording's windows. */
interface Passage {
  window: Window;
  results: Results;
  /** Its place among the windows. Absent once it is being heard in pieces. */
  index?: number;
}

interface PassageAttempt extends Attempt {
  passage: Passage;
  /** Those that a part of a passage is expected in. A whole one is expected in the recording's. */
  languages?: string[];
  /** For a second hearing that only checks names: which of the passage's runs they are in. */
  check?: { run: number; suspects: Suspect[] };
}

/** What the user has said of a recording. Without a `language`, each part's is detected. */
interface Given {
  language?: string;
  hints?: Hints;
}

/** One recording on its way through Whisper. Each replica takes the next window whenever it is free. */
export class Transcription {
  readonly #whisper: Whisper;
  readonly #windows: AsyncIterator<Window>;
  readonly #task: Task;
  readonly #failure = new AbortController();
  readonly #signal: AbortSignal;
  readonly #retries: PassageAttempt[] = [];
  /** The batches that are being heard or read. An idle replica waits for them, to share in their retries. */
  readonly #reading = new Set<Promise<void>>();
  readonly #votes: Promise<Vote>[] = [];
  readonly #results = new Set<Results>();
  readonly #seams = new Seams<[PassageAttempt, Reading]>();
  readonly #isFixed: boolean;
  readonly #hints: Hints | undefined;
  #language: string | undefined;
  #count = 0;

  /** `task` hears of progress as `done` alone. */
  constructor(whisper: Whisper, windows: AsyncIterable<Window>, { language, hints }: Given, task: Task) {
    this.#whisper = whisper;
    this.#windows = windows[Symbol.asyncIterator]();
    this.#language = language;
    this.#isFixed = language !== undefined;
    this.#hints = hints;
    this.#task = task;
    this.#signal = AbortSignal.any([this.#failure.signal, ...(task.signal ? [task.signal] : [])]);
  }

  /** Resolves or rejects only once the replicas are idle and empty. */
  async run(): Promise<{ words: Word[]; stretches: Stretch[] }> {
    const { replicas } = this.#whisper;
    const clear = (): Promise<unknown> => Promise.allSettled(replicas.map((replica) => replica.interrupt()));
    this.#signal.addEventListener('abort', clear);
    await Promise.all(
      replicas.map((replica) => this.#work(replica).catch((error) => this.#failure.abort(error))),
    );
    this.#signal.removeEventListener('abort', clear);
    await Promise.all([clear(), this.#windows.return?.()]);
    this.#signal.throwIfAborted();
    const results = [...this.#results];
    return {
      words: joinRuns(results.flatMap(({ runs }) => runs)),
      stretches: results.flatMap(({ stretches }) => stretches),
    };
  }

  async #work(replica: Replica): Promise<void> {
    for (;;) {
      const first = await this.#nextAttempt();
      if (first) {
        const reading = this.#read(replica, first).finally(() => this.#reading.delete(reading));
        this.#reading.add(reading);
        await reading;
      } else if (this.#reading.size > 0) await Promise.race(this.#reading);
      else return;
    }
  }

  async #read(replica: Replica, first: PassageAttempt): Promise<void> {
    const batch = await this.#fill(replica, first);
    this.#language ??= electLanguage(await Promise.all(this.#votes));
    const readings = await replica.call(
      'read',
      batch.map((attempt) => this.#expectation(attempt)),
    );
    this.#signal.throwIfAborted();
    for (const [place, attempt] of batch.entries()) {
      const reading = readings[place]!;
      if (attempt.languages || this.#isFixed) this.#settle(attempt, reading);
      else this.#seams.add(attempt.passage.index!, reading.language, [attempt, reading]);
    }
    this.#release();
  }

  #expectation({ languages = [this.#language!], check }: PassageAttempt): Expectation {
    if (!check) return { languages, isFixed: this.#isFixed };
    return { languages, isFixed: true, prompt: this.#whisper.vocabulary.tokenise(promptFor(check.suspects)) };
  }

  #newResults(): Results {
    const results = { runs: [], stretches: [] };
    this.#results.add(results);
    return results;
  }

  #release(): void {
    for (const { result, languages } of this.#seams.release()) {
      if (languages.length > 1) this.#hearInPieces(result[0].passage, languages);
      else this.#settle(...result);
    }
  }

  /** Starts again on a passage in which the language may change. */
  #hearInPieces(old: Passage, languages: string[]): void {
    if (!this.#results.delete(old.results)) return;
    const passage = { window: old.window, results: this.#newResults() };
    for (const window of piecesOf(old.window, PIECE_SECONDS))
      this.#retries.push({ window, retries: 0, earlier: [], passage, languages });
  }

  #settle(attempt: PassageAttempt, reading: Reading): void {
    const { window, passage, languages, check } = attempt;
    const { runs, stretches } = passage.results;
    const { spell } = this.#whisper.vocabulary;
    if (check) {
      const again = toWords(reading.tokens, window, spell, languages![0]!);
      runs[check.run] = confirm(runs[check.run]!, check.suspects, again);
      return;
    }
    const language = this.#isFixed ? this.#language! : reading.language;
    // Whisper skips some speech in another language, and translates the rest.
    if (languages && !languages.includes(language) && passage.index !== undefined) {
      this.#hearInPieces(passage, [...languages, language]);
      return;
    }
    const tokens = isInvented(reading, attempt) ? [] : reading.tokens;
    const { settled, again } = settleAttempt(attempt, toWords(tokens, window, spell, language));
    const run = runs.push(settled) - 1;
    const suspects = this.#hints?.suspectsIn(settled) ?? [];
    if (suspects.length > 0)
      this.#retries.push({ ...attempt, languages: [language], check: { run, suspects } });
    this.#retries.push(...again.map((retry) => ({ ...retry, passage, languages: [language] })));
    const seconds = secondsOf(window) - secondsOf(again.flatMap((retry) => retry.window));
    if (settled.length > 0) stretches.push({ start: window[0]!.start, seconds, language: reading.language });
  }

  /** Has a replica hear windows until its batch is full or none is left. */
  async #fill(replica: Replica, first: PassageAttempt): Promise<PassageAttempt[]> {
    const { batchSize } = this.#whisper;
    const batch: PassageAttempt[] = [];
    let attempt: PassageAttempt | undefined = first;
    while (attempt) {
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
      attempt = batch.length < batchSize ? await this.#nextAttempt() : undefined;
    }
    return batch;
  }

  async #nextAttempt(): Promise<PassageAttempt | undefined> {
    const attempt = this.#retries.shift() ?? (await this.#firstAttempt());
    this.#signal.throwIfAborted();
    return attempt;
  }

  async #firstAttempt(): Promise<PassageAttempt | undefined> {
    const { done, value: window } = await this.#windows.next();
    if (done) {
      this.#seams.close(this.#count);
      this.#release();
      return this.#retries.shift();
    }
    this.#task.onProgress?.({ stage: 'transcribe', done: window[0]!.start });
    const passage = { window, index: this.#count++, results: this.#newResults() };
    return { window, retries: 0, earlier: [], passage };
  }
}
