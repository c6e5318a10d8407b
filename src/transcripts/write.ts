import type { Chapter } from '../core/chapter.ts';
import { SegueError } from '../core/errors.ts';
import { extensionOf } from '../core/text.ts';
import type { Transcript } from '../core/transcript.ts';
import { writeMarkdown, writeText } from './writers/paragraphs.ts';
import { writePodcastJson } from './writers/podcast-json.ts';
import { writeSrt, writeVtt } from './writers/subtitles.ts';

export interface FormatTranscriptOptions {
  /** The headings of `markdown`, in order. */
  chapters?: readonly Chapter[];
  /** Time each word in `vtt` and `json`, where the transcript does. */
  words?: boolean;
}

/** A form that a transcript can be written in. */
export interface TranscriptFormat {
  name: string;
  extension: string;
  mediaType: string;
  /** It can't hold text without times. */
  timed: boolean;
  write(transcript: Transcript, options: FormatTranscriptOptions): string;
}

/** Every format that Segue writes. The first is the default. */
export const TRANSCRIPT_FORMATS: readonly TranscriptFormat[] = [
  {
    name: 'vtt',
    extension: '.vtt',
    mediaType: 'text/vtt',
    timed: true,
    write: ({ sentences }, { words }) => writeVtt(sentences, words),
  },
  {
    name: 'srt',
    extension: '.srt',
    mediaType: 'application/x-subrip',
    timed: true,
    write: ({ sentences }) => writeSrt(sentences),
  },
  {
    name: 'json',
    extension: '.json',
    mediaType: 'application/json',
    timed: true,
    write: ({ sentences }, { words }) => writePodcastJson(sentences, words),
  },
  {
    name: 'text',
    extension: '.txt',
    mediaType: 'text/plain',
    timed: false,
    write: ({ sentences }) => writeText(sentences),
  },
  {
    name: 'markdown',
    extension: '.md',
    mediaType: 'text/markdown',
    timed: false,
    write: (transcript, { chapters = [] }) => writeMarkdown(transcript, chapters),
  },
];

/** The format with this name or extension, else the one that `path` ends in, else the default. */
export function chooseTranscriptFormat(name?: string, path = ''): TranscriptFormat {
  const wanted = (name ?? extensionOf(path).slice(1)).toLowerCase();
  if (!wanted) return TRANSCRIPT_FORMATS[0]!;
  const format = TRANSCRIPT_FORMATS.find(
    (known) => known.name === wanted || known.extension === `.${wanted}`,
  );
  if (format) return format;
  const cause = name ? `"${name}" is no transcript format` : `${path} doesn't end like a transcript`;
  const names = TRANSCRIPT_FORMATS.map((known) => known.name).join(', ');
  throw new SegueError('usage', `${cause}; give --format one of ${names}.`);
}

/** Writes a transcript as `vtt`, `srt`, `json` (Podcasting 2.0), `text` or `markdown`. */
export function formatTranscript(
  transcript: Transcript,
  formatName = 'vtt',
  options: FormatTranscriptOptions = {},
): string {
  const format = chooseTranscriptFormat(formatName);
  if (format.timed && transcript.untimed) {
    throw new SegueError(
      'input',
      `The transcript has no times, which ${format.name} needs; give the audio with --transcript to time it, or use --format text or markdown.`,
    );
  }
  return format.write(transcript, options);
}
