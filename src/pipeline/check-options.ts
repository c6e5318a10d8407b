import { SegueError } from '../core/errors.ts';
import { checkOptions } from '../core/option-schema.ts';
import { CHAPTER_OPTIONS } from '../core/options.ts';
import type { Transcript } from '../core/transcript.ts';
import type { Analysis, ChapterOptions } from './options.ts';

const NAMES = [...Object.keys(CHAPTER_OPTIONS), 'signal', 'onProgress'];

function demand(holds: boolean, message: string): void {
  if (!holds) throw new SegueError('usage', message);
}

const isTime = (value: number): boolean => Number.isFinite(value) && value >= 0;

export function checkChapterOptions(options: ChapterOptions): void {
  const unknown = Object.keys(options).find((name) => !NAMES.includes(name));
  demand(!unknown, `There is no option \`${unknown}\`; choose from ${NAMES.join(', ')}.`);
  checkOptions(CHAPTER_OPTIONS, options);
  const chapters = new Set(options.at).size;
  demand(
    options.only?.every((index) => index < chapters) ?? true,
    `\`only\` must list indices below ${chapters}, the number of starts in \`at\`.`,
  );
}

export function checkTranscript(transcript: Transcript): Transcript {
  demand(
    Array.isArray(transcript?.sentences),
    'The input must be a path, a URL, bytes, a stream, a transcript or an analysis.',
  );
  demand(isTime(transcript.duration), "The transcript's `duration` must be a number of seconds.");
  const faulty = transcript.sentences.findIndex(
    ({ start, end, text }, index, all) =>
      !(text?.length > 0 && isTime(start) && isTime(end - start) && start >= (all[index - 1]?.start ?? 0)),
  );
  demand(
    faulty < 0,
    `\`sentences[${faulty}]\` needs \`text\`, and a \`start\` and \`end\` in seconds that don't go back.`,
  );
  return transcript;
}

/** `input`, if it is an earlier analysis. */
export function earlierAnalysis(input: string | Transcript | Analysis): Analysis | undefined {
  if (typeof input !== 'object' || !input || !('scores' in input)) return undefined;
  demand(
    [0, checkTranscript(input.transcript).sentences.length].includes(input.scores?.length),
    'The analysis needs one of `scores` for each sentence; analyse its transcript again.',
  );
  return input;
}
