import { Readable } from 'node:stream';
import type { Heard } from '../audio/activity.ts';
import { listenTo } from '../audio/listen-to.ts';
import type { Progress, Task } from '../core/task.ts';
import type { Span } from '../core/time.ts';
import type { Transcript } from '../core/transcript.ts';
import type { Runtime } from '../nn/runtime.ts';
import { checkOneLanguage } from '../transcripts/language.ts';
import { toSentences } from '../transcripts/sentences.ts';
import { checkLanguage, standardCode, summariseLanguages } from './language.ts';
import { loadWhisper, type Whisper } from './load.ts';
import { Hints } from './names/hints.ts';
import { unifySpellings } from './names/spellings.ts';
import { Transcription } from './transcription.ts';
import { findUtterances } from './utterances.ts';
import { whisperName } from './whisper/config.ts';
import { packWindows } from './windows.ts';

export interface RecogniseOptions {
  /** ISO 639-1 code. Default: detected, for each part of the recording. */
  language?: string;
  /** Show notes or a list of names. Words that sound like one of its names are heard again with that in mind. */
  hints?: string;
  /** Recognises only these, as if they were joined end to end. */
  excerpts?: readonly Span[];
  /** Hears the recording on its way to Whisper. */
  listener?: { overhear(recording: AsyncIterable<Heard>): AsyncIterable<Heard> };
}

/** Turns speech into timed, punctuated sentences, with Whisper. */
export class Recogniser {
  readonly #whisper: Whisper;
  /** Settles when the calls so far have. */
  #idle: Promise<unknown> = Promise.resolve();

  private constructor(whisper: Whisper) {
    this.#whisper = whisper;
  }

  /** `model` is `tiny`, `base` (the default), `small`, a Whisper model's name on Hugging Face, or a folder. */
  static async load(runtime: Runtime, model?: string, task: Task = {}): Promise<Recogniser> {
    return new Recogniser(await loadWhisper(runtime, whisperName(model), task));
  }

  /** Silence, or music alone, gives no sentences. One call uses all the cores, so calls take turns. */
  transcribe(path: string, options: RecogniseOptions = {}, task: Task = {}): Promise<Transcript> {
    const before = this.#idle;
    const result = turnAfter(before, task.signal).then(() => this.#transcribe(path, options, task));
    this.#idle = Promise.allSettled([before, result]).then(() => {});
    return result;
  }

  /** Waits for the calls in progress, then frees the model. */
  async dispose(): Promise<void> {
    await this.#idle;
    await Promise.all(this.#whisper.replicas.map((replica) => replica.dispose()));
  }

  async #transcribe(
    path: string,
    options: RecogniseOptions,
    { signal, onProgress, onWarning }: Task,
  ): Promise<Transcript> {
    const { config, name, replicas, vocabulary } = this.#whisper;
    const given = options.language === undefined ? undefined : checkLanguage(options.language, config, name);
    let duration = 0;
    let total: number | undefined;
    const noteTotal = (progress: Progress): void => {
      total = progress.total;
    };
    async function* recording(): AsyncGenerator<Heard> {
      const listening = { signal, onProgress: onProgress && noteTotal, cores: replicas.length };
      const stream = listenTo(path, listening, options.excerpts);
      for await (const heard of options.listener?.overhear(stream) ?? stream) {
        duration = heard.duration;
        yield heard;
      }
    }
    const report = (progress: Progress): void => onProgress?.({ ...progress, total });

    // The stream keeps a window ready for each replica.
    const windows = Readable.from(packWindows(findUtterances(recording())), {
      highWaterMark: replicas.length,
    });
    const hints = options.hints ? new Hints(options.hints, vocabulary.isCommon) : undefined;
    const { words, stretches } = await new Transcription(
      this.#whisper,
      windows,
      { language: given, hints },
      {
        signal,
        onProgress: report,
      },
    ).run();
    onProgress?.({ stage: 'transcribe', done: duration, total: duration });

    const unified = unifySpellings(words, vocabulary.isCommon, hints);
    const sentences = toSentences([{ start: 0, end: duration, text: '', words: unified }]);
    const { language, warning } = summariseLanguages(stretches, given);
    if (warning) onWarning?.(warning);
    // Whisper may also change language inside a window, unasked.
    else if (language) checkOneLanguage(sentences, standardCode(language), 'The recording', { onWarning });
    return { sentences, duration, ...(language && { language: standardCode(language) }) };
  }
}

/** Waits for `earlier`, unless the signal comes first. */
function turnAfter(earlier: Promise<unknown>, signal?: AbortSignal): Promise<unknown> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => reject(signal?.reason);
    signal?.addEventListener('abort', abort);
    earlier.then(resolve).finally(() => signal?.removeEventListener('abort', abort));
  });
}
