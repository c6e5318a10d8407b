import type { ChapterList } from '../core/chapter.ts';
import type { Warning } from '../core/task.ts';
import type { Transcript } from '../core/transcript.ts';
import { digest } from '../files/digest.ts';
import { withoutPassword } from '../net/url.ts';
import type {
  Analysis,
  CallOptions,
  ChapterOptions,
  ChapterResult,
  SegueOptions,
} from '../pipeline/options.ts';

/** An episode on the web, and what its publisher offers with it. */
export interface RemoteEpisode {
  url: string;
  /** Fetch nothing from a private address: the URLs come from a stranger. */
  publicOnly?: boolean;
  /** Changes whenever the audio does. Without it, only a download can tell. */
  revision?: string;
  /** URLs of transcripts, best first. One is used if its timeline fits the audio. */
  transcripts?: string[];
  /** Where present, the publisher's chapters are kept: those at `url`, else `list`, else the audio's own. */
  published?: { url?: string; list?: ChapterList };
}

/** The choices that may differ from show to show, so a job carries them. */
type ModelChoice = Pick<SegueOptions, 'model' | 'speechModel' | 'cache'>;

/** One episode's way from input to delivered chapters. It is plain data, so it can wait in a queue. */
export interface Job {
  /** A string is a path, never a URL. */
  input: string | RemoteEpisode | Transcript | Analysis;
  options: Omit<ChapterOptions, keyof CallOptions>;
  /** Default: those of whoever runs the job. */
  models?: ModelChoice;
  /** A chapter file whose start times are kept. */
  startsFrom?: string;
  /** The chapter file to write. */
  output?: { path: string; format: string };
  /** Write the chapters into the input, or into a copy of it. */
  embed?: { copy?: string };
  /** Leave a receipt, so that the job can run again and tell its own result from a person's. */
  repeatable?: boolean;
  /** Replace whatever is there. */
  force?: boolean;
}

/** How a job ended, unless it threw. */
export interface Outcome {
  /** `made`: by Segue. `published`: the publisher's chapters were used. `unchanged`: already done. */
  status: 'made' | 'published' | 'unchanged';
  /** The `modelId` of the `Segue` that ran it, for a repeatable job. */
  model?: string;
  warnings: Warning[];
  /** Seconds of programme. */
  duration?: number;
  chapterCount?: number;
  /** Present when Segue made the chapters and the job has no `output`. */
  result?: ChapterResult;
}

export function isRemote(input: Job['input']): input is RemoteEpisode {
  return typeof input === 'object' && 'url' in input;
}

/** The input's path or URL, for messages. */
export function nameOf({ input }: Job): string {
  if (typeof input === 'string') return input;
  return isRemote(input) ? withoutPassword(input.url) : 'the transcript';
}

/** The options that shape a result, with nothing secret and no path. */
export function settingsOf(options: Job['options']): Job['options'] {
  const { count, detail, at, minLength, language, hints, titleEndpoint } = options;
  const endpoint = titleEndpoint && { url: new URL(titleEndpoint.url).host, model: titleEndpoint.model };
  return { count, detail, at, minLength, language, hints: hints && digest([hints]), titleEndpoint: endpoint };
}
