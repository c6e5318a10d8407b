import { basename, extname } from 'node:path';
import type { Episode } from '../core/episode.ts';
import { messageOf, SegueError } from '../core/errors.ts';
import { Loaded } from '../core/loaded.ts';
import type { Task, Warning } from '../core/task.ts';
import type { Transcript } from '../core/transcript.ts';
import { isMediaPath, transcriptsBeside } from '../files/episodes.ts';
import { jsonCodec, type ResultCache } from '../files/result-cache.ts';
import { readText } from '../files/text.ts';
import type { Runtime } from '../nn/runtime.ts';
import type { RecogniseOptions } from '../speech/recogniser.ts';
import { whisperName } from '../speech/whisper/config.ts';
import { detectLanguage, requireLanguage } from '../transcripts/language.ts';
import { readTranscript } from '../transcripts/read.ts';
import { checkTranscript } from './check-options.ts';
import { matchTranscript, type Recognise } from './match-transcript.ts';
import type { Local, TranscribeOptions } from './options.ts';
import type { Recording } from './recording.ts';
import { STAGE_VERSIONS } from './stages.ts';

/** What recognition leaves in the cache. */
interface Recognition {
  transcript: Transcript;
  warnings: Warning[];
}

const TEXT_EXTENSION = /^\.(?:vtt|srt|json|txt|md|html?)$/i;

export async function isMedia(path: string): Promise<boolean> {
  if (isMediaPath(path)) return true;
  if (TEXT_EXTENSION.test(extname(path))) return false;
  const { estimateDuration } = await import('../audio/decode.ts');
  return (await estimateDuration(path)) !== undefined;
}

function withLanguage(transcript: Transcript, given?: string): Transcript {
  const language = given ?? transcript.language ?? detectLanguage(transcript.sentences);
  return language ? { ...transcript, language } : transcript;
}

function isBadInput(error: unknown): boolean {
  return error instanceof SegueError && error.code === 'input';
}

export interface EpisodeOptions extends Local<TranscribeOptions> {
  /** Has recognition time each word, where there is audio and its transcript doesn't. */
  wordTimes?: boolean;
  /** Called when Whisper has heard the whole recording, but not when the cache had its transcript. */
  onRecognised?(transcript: Transcript): Promise<void>;
}

/** Gets an episode's words from wherever they are. Audio and speech code load only when there is audio. */
export class Transcriber {
  readonly #runtime: Runtime;
  readonly #cache: ResultCache;
  readonly #speechModel: string;
  readonly #loaded = new Loaded();
  #recognitions = 0;

  constructor(runtime: Runtime, cache: ResultCache, speechModel?: string) {
    this.#runtime = runtime;
    this.#cache = cache;
    this.#speechModel = whisperName(speechModel);
  }

  /** Changes whenever recognition's results may. */
  async identify(): Promise<string> {
    return `${await this.#runtime.identify(this.#speechModel)} ${STAGE_VERSIONS.recognition}`;
  }

  /** `input` is a media file, a transcript file or a transcript. */
  async episode(input: string | Transcript, options: EpisodeOptions, task: Task): Promise<Episode> {
    task.signal?.throwIfAborted();
    const language = options.language === undefined ? undefined : requireLanguage(options.language);
    if (typeof input !== 'string') return { transcript: withLanguage(checkTranscript(input), language) };
    if (await isMedia(input)) {
      const { Recording } = await import('./recording.ts');
      const recording = new Recording(input, this.#cache, this.#runtime.threads, task);
      const transcript = await this.#transcriptOf(recording, options, language, task);
      const { interludes } = await recording.soundscape();
      return { transcript: withLanguage(transcript, language), name: input, audio: input, interludes };
    }
    if (options.transcript) {
      throw new SegueError(
        'usage',
        `${input} is not a media file, so it takes no transcript; give only one of them.`,
      );
    }
    return {
      transcript: withLanguage(
        await readTranscript(input, { ...task, encoding: options.encoding }),
        language,
      ),
      name: input,
    };
  }

  dispose(): Promise<void> {
    return this.#loaded.dispose();
  }

  async #transcriptOf(
    recording: Recording,
    { transcript: named, wordTimes, encoding, hints, onRecognised }: EpisodeOptions,
    language: string | undefined,
    task: Task,
  ): Promise<Transcript> {
    let whole: Promise<Recognition> | undefined;
    const recogniseWhole = (): Promise<Recognition> => {
      whole ??= this.#recognise(recording, { language, hints: hints || undefined }, task, onRecognised);
      return whole;
    };
    const recognise: Recognise = async (excerpts) =>
      (await (excerpts ? this.#recognise(recording, { excerpts }, task) : recogniseWhole())).transcript;
    const follow = async (path: string): Promise<Transcript> => {
      const { estimateDuration } = await import('../audio/decode.ts');
      const duration = await estimateDuration(recording.path);
      // Those of a file that turns out to be no transcript would only puzzle.
      const warnings: Warning[] = [];
      const holding = { ...task, onWarning: (warning: Warning) => warnings.push(warning) };
      const text = await readTranscript(path, { ...holding, encoding, duration });
      const transcript = await matchTranscript(text, path, { recording, recognise, wordTimes }, holding);
      for (const warning of warnings) task.onWarning?.(warning);
      return { ...transcript, source: basename(path) };
    };

    if (named) return follow(named);
    for (const { path, certain } of named === false ? [] : await transcriptsBeside(recording.path)) {
      try {
        return await follow(path);
      } catch (error) {
        // A .txt or .json of the same name may well be show notes or a downloader's record.
        if (certain || !isBadInput(error)) throw error;
        // One that isn't even readable as text may have been the transcript.
        await readText(path, { encoding }).catch((cause) =>
          task.onWarning?.({ code: 'unread-transcript', message: messageOf(cause) }),
        );
      }
    }
    const { transcript, warnings } = await recogniseWhole();
    for (const warning of warnings) task.onWarning?.(warning);
    if (transcript.sentences.length === 0) {
      task.onWarning?.({ code: 'no-speech', message: `No speech was heard in ${recording.path}.` });
    }
    return { ...transcript, source: 'speech recognition' };
  }

  #recognise(
    recording: Recording,
    options: RecogniseOptions,
    task: Task,
    onRecognised?: EpisodeOptions['onRecognised'],
  ): Promise<Recognition> {
    const { excerpts } = options;
    const key = async (): Promise<string[]> => [
      `transcript ${await this.identify()} ${this.#runtime.precision} ${JSON.stringify(options)}`,
      await recording.digest(),
    ];
    return this.#cache.remember(key, jsonCodec(), task, async () => {
      const [{ Recogniser }, { isWhisperPrepared }, { decodeAudio }] = await Promise.all([
        import('../speech/recogniser.ts'),
        import('../speech/load.ts'),
        import('../audio/decode.ts'),
      ]);
      this.#recognitions++;
      const recogniser = await this.#loaded.get('recogniser', async () => {
        // A file that isn't audio is refused before the model's long download.
        if (!(await isWhisperPrepared(this.#runtime, this.#speechModel)))
          for await (const _ of decodeAudio(recording.path, task)) break;
        return Recogniser.load(this.#runtime, this.#speechModel, task);
      });
      const warnings: Warning[] = [];
      const transcript = await recogniser.transcribe(
        recording.path,
        excerpts ? options : { ...options, listener: await recording.listener() },
        {
          signal: task.signal,
          onProgress: excerpts ? undefined : task.onProgress,
          onWarning: (warning) => warnings.push(warning),
        },
      );
      // Most runs have one recording, and needn't hold Whisper while the text models work. A second one keeps it.
      if (this.#recognitions === 1) await this.dispose();
      await onRecognised?.(transcript);
      return { transcript, warnings };
    });
  }
}
