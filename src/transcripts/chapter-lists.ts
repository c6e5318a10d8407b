import { SegueError } from '../core/errors.ts';
import { median } from '../core/statistics.ts';
import { splitAtSpaces } from './markup.ts';
import type { DraftCue } from './reader.ts';
import { endsWithStop, speakingTime } from './timing.ts';

/** The typical entry of a chapter list: seconds, words, and how many times longer it lasts than it takes to say. */
const CHAPTER = { shortest: 20, mostWords: 12, slack: 8 };
const MOST_CHAPTERS = 1000;

/** Chapter files that no transcript reader knows, by a line that only they have. */
const CHAPTER_MARKS = [
  /^(?:;FFMETADATA|CHAPTER\d+=| *TRACK \d+ AUDIO)/im,
  /podlove\.org\/simple-chapters/,
  /^(?:"?#"?[,;\t]"?Name|"?Name"?[,;\t]"?Start)/im,
  /^"?start\w*"?[,;\t](?:"?end\w*"?[,;\t])?"?title/im,
];

export function hasChapterMarks(head: string): boolean {
  return !head.includes('-->') && CHAPTER_MARKS.some((mark) => mark.test(head));
}

/** Other chapter lists share their formats with transcripts, but give a few words, and no sentence, to a long time. */
export function looksLikeChapters(drafts: DraftCue[]): boolean {
  const cues = drafts.filter(({ text }) => text);
  if (cues.length < 2 || cues.length > MOST_CHAPTERS) return false;
  const lengths = cues.flatMap(({ start, end = 0 }, index) => {
    const until = start !== undefined && end > start ? end : cues[index + 1]?.start;
    return start === undefined || until === undefined ? [] : until - start;
  });
  const spoken = cues.filter(({ text, speaker }) => speaker || (endsWithStop(text) && !text.endsWith('?')));
  return (
    median(lengths) >=
      Math.max(CHAPTER.shortest, CHAPTER.slack * median(cues.map(({ text }) => speakingTime(text)))) &&
    median(cues.map(({ text }) => splitAtSpaces(text).length)) <= CHAPTER.mostWords &&
    spoken.length < cues.length / 2
  );
}

/** An episode's page often lists its chapters above its transcript, whose times then start again. */
export function withoutListOnTop(cues: DraftCue[]): DraftCue[] {
  const restart = cues.findIndex(({ start = 0 }, index) => start < (cues[index - 1]?.start ?? 0));
  return restart > 0 && looksLikeChapters(cues.slice(0, restart)) && !looksLikeChapters(cues)
    ? cues.slice(restart)
    : cues;
}

export function chaptersNotTranscript(name: string): SegueError {
  return new SegueError(
    'input',
    `${name} is a list of chapters, not a transcript; give the episode's audio or transcript, or use \`segue convert\` to change its format.`,
  );
}
