import type { Chapter } from '../../core/chapter.ts';
import { formatClock } from '../../core/time.ts';
import type { Sentence, Transcript } from '../../core/transcript.ts';
import { collapseSpaces } from '../markup.ts';

/** A paragraph ends at a pause once it is `short` characters long, and at any sentence once it is `long`. */
const PARAGRAPH = { short: 250, long: 700, pause: 1 };
/** Seconds. Chapter lists round their starts, so a sentence that starts this much earlier still opens one. */
const ROUNDING = 0.5;

interface Paragraph {
  /** Present where a turn begins. */
  speaker?: string;
  text: string;
}

function toParagraphs(sentences: Sentence[]): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  sentences.forEach(({ start, speaker, text }, index) => {
    const [previous, open] = [sentences[index - 1], paragraphs.at(-1)];
    if (!previous || !open || speaker !== previous.speaker) paragraphs.push({ speaker, text });
    else if (
      open.text.length > (start - previous.end >= PARAGRAPH.pause ? PARAGRAPH.short : PARAGRAPH.long)
    ) {
      paragraphs.push({ text });
    } else open.text += /[。！？]$/.test(previous.text) ? text : ` ${text}`;
  });
  return paragraphs;
}

/** Plain text in paragraphs, with speakers and without times. */
export function writeText(sentences: Sentence[]): string {
  return toParagraphs(sentences)
    .map(({ speaker, text }) => `${collapseSpaces(speaker ? `${speaker}: ${text}` : text)}\n`)
    .join('\n');
}

function escapeMarkdown(text: string): string {
  return collapseSpaces(text)
    .replace(/[\\`*_[\]<>#~|]|&(?=#?\w+;)/g, '\\$&')
    .replace(/^[-+]/, '\\$&')
    .replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');
}

function markdownBody(sentences: Sentence[]): string[] {
  return toParagraphs(sentences).map(
    ({ speaker, text }) => `${speaker ? `**${escapeMarkdown(speaker)}:** ` : ''}${escapeMarkdown(text)}\n`,
  );
}

/** Markdown with a heading for each chapter. A heading shows its time, unless the text had none. */
export function writeMarkdown({ sentences, untimed }: Transcript, chapters: readonly Chapter[]): string {
  let taken = 0;
  const takeUntil = (time: number): string[] => {
    const first = taken;
    while (taken < sentences.length && sentences[taken]!.start < time - ROUNDING) taken++;
    return markdownBody(sentences.slice(first, taken));
  };
  const blocks = chapters
    .filter(({ hidden }) => !hidden)
    .flatMap(({ start, title }) => [
      ...takeUntil(start),
      `## ${untimed ? '' : `${formatClock(start)} `}${escapeMarkdown(title)}\n`,
    ]);
  return [...blocks, ...takeUntil(Infinity)].join('\n');
}
