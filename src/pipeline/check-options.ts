import { DETAIL_FACTORS } from '../boundaries/boundaries.ts';
import { SegueError } from '../core/errors.ts';
import type { Transcript } from '../core/transcript.ts';
import { completionsUrl } from '../llm/chat.ts';
import type { Analysis, ChapterOptions, SegueOptions } from './options.ts';

const CHAPTER_OPTIONS = Object.keys({
  count: true,
  detail: true,
  at: true,
  minLength: true,
  hints: true,
  titleEndpoint: true,
  transcript: true,
  language: true,
  signal: true,
  onProgress: true,
} satisfies Record<keyof ChapterOptions, true>);

function demand(holds: boolean, message: string): void {
  if (!holds) throw new SegueError('usage', message);
}

const isCount = (value: number): boolean => Number.isInteger(value) && value > 0;
const isTime = (value: number): boolean => Number.isFinite(value) && value >= 0;

export function checkSegueOptions({ threads = 1 }: SegueOptions): void {
  demand(isCount(threads), '`threads` must be a whole number above 0.');
}

export function checkLayoutOptions(options: ChapterOptions): void {
  const unknown = Object.keys(options).find((name) => !CHAPTER_OPTIONS.includes(name));
  demand(!unknown, `There is no option \`${unknown}\`; choose from ${CHAPTER_OPTIONS.join(', ')}.`);
  const { count, detail, at, minLength, hints = '', titleEndpoint } = options;
  demand(typeof hints === 'string', '`hints` must be text, such as names with commas between them.');
  if (titleEndpoint) completionsUrl(titleEndpoint.url);
  const given = [count, detail, at].filter((option) => option !== undefined);
  demand(given.length <= 1, 'Give at most one of `count`, `detail` and `at`.');
  demand(isCount(count ?? 1), '`count` must be a whole number above 0.');
  demand(Object.hasOwn(DETAIL_FACTORS, detail ?? 'normal'), '`detail` must be coarse, normal or fine.');
  demand(isTime(minLength ?? 0), '`minLength` must be a number of seconds.');
  demand(
    !at || (Array.isArray(at) && at.length > 0 && at.every(isTime)),
    '`at` must list one or more times in seconds.',
  );
}

export function checkTranscript(transcript: Transcript): Transcript {
  demand(Array.isArray(transcript?.sentences), 'The input must be a path, a transcript or an analysis.');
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
    input.scores?.length === checkTranscript(input.transcript).sentences.length,
    'The analysis needs one of `scores` for each sentence; analyse its transcript again.',
  );
  return input;
}
