import type { ChapterList } from '../core/chapter.ts';
import { optionsIn, valueAt } from '../core/option-schema.ts';
import { CHAPTER_OPTIONS, type ChapterSettings, type SegueOptions } from '../core/options.ts';
import type { Warning } from '../core/task.ts';
import type { Transcript } from '../core/transcript.ts';
import { ENDPOINT } from '../core/value-types.ts';
import { digest } from '../files/digest.ts';
import { withoutPassword } from '../net/url.ts';
import type { Analysis, ChapterResult } from '../pipeline/options.ts';

/** An episode on the web, and what its publisher offers with it. */
export interface RemoteEpisode {
  url: string;
  /** Fetch nothing from a private address: the URLs come from a stranger. */
  publicOnly?: boolean;
  /** A lower limit than the usual on the size of its files. */
  maxBytes?: number;
  /** Changes whenever the audio does. Without it, only a download can tell. */
  revision?: string;
  /** URLs of transcripts, best first. One is used if its timeline fits the audio. */
  transcripts?: string[];
  /** Where present, the publisher's chapters are kept: those at `url`, else `list`, else the audio's own. */
  published?: { url?: string; list?: ChapterList };
}

/** One episode's way from input to delivered chapters. It is plain data, so it can wait in a queue. */
export interface Job {
  /** A string is a path, never a URL. */
  input: string | RemoteEpisode | Transcript | Analysis;
  options: ChapterSettings;
  /** Only the options that are not the machine's. Default: those of whoever runs the job. */
  models?: SegueOptions;
  /** A chapter file whose start times are kept. */
  startsFrom?: string;
  /** A file with the episode's outline. It outranks `count` and `detail`. */
  outlineFrom?: string;
  /** The chapter file to write. */
  output?: { path: string; format: string };
  /** Write the chapters into the input, or into a copy of it, or of `media` where the input is no file. */
  embed?: { copy?: string; media?: string };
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
  /** From 0 to 1, where Segue placed the chapters: see `doubtOf`. */
  doubt?: number;
  /** For a recording: its transcript's name or URL, or `speech recognition`. */
  transcript?: string;
  /** Present when Segue made the chapters and the job has no `output`. */
  result?: ChapterResult;
}

export function isRemote(input: Job['input']): input is RemoteEpisode {
  return typeof input === 'object' && 'url' in input;
}

/** Whether Segue's words stand in for those of a server that failed. Such a result is worth another try next time. */
export function isUnfinished({ warnings }: Pick<Outcome, 'warnings'>): boolean {
  return warnings.some(({ code }) => code === 'title-endpoint' || code === 'llm');
}

/** The input's path or URL, for messages. */
export function nameOf({ input }: Job): string {
  if (typeof input === 'string') return input;
  return isRemote(input) ? withoutPassword(input.url) : 'the transcript';
}

/** The options that shape a result, with nothing secret and no path. */
export function settingsOf(options: ChapterSettings): Record<string, unknown> {
  const settings: Record<string, unknown> = {};
  for (const { name, file } of optionsIn(CHAPTER_OPTIONS)) {
    const value = valueAt(options, name);
    if (value === undefined || file === 'path') continue;
    if (ENDPOINT.accepts(value)) settings[name] = { url: new URL(value.url).host, model: value.model };
    else
      settings[name] =
        (file === 'text' || file === 'outline') && value
          ? digest([typeof value === 'string' ? value : JSON.stringify(value)])
          : value;
  }
  return settings;
}

/** The files that the options name. */
export function filesOf(options: ChapterSettings): string[] {
  const named = optionsIn(CHAPTER_OPTIONS).filter(({ file }) => file === 'path');
  return named
    .map(({ name }) => valueAt(options, name))
    .filter((path) => typeof path === 'string')
    .filter(Boolean);
}
