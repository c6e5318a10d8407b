import type { ChapterList } from '../../core/chapter.ts';
import { visible, withEnds } from '../../core/chapter-list.ts';
import { formatClock } from '../../core/time.ts';
import { type ChapterFormat, joinLines } from '../format.ts';

/** How many topics describe an episode. */
const MAIN_TOPICS = 5;

/** Text that Markdown shows as it is, even at the start of a line. */
function asText(text: string): string {
  return text.replace(/[\\`*_[\]<>~|]|&(?=#?\w+;)|^[#+=-]|(?<=^\d+)[.)]/g, '\\$&');
}

/** The longest topics, in their order. It has no words of its own, so it follows edits, in any language. */
function describe(list: ChapterList): string {
  const topics = withEnds(list).filter(({ kind, title }) => !kind && title);
  const longest = topics.toSorted((a, b) => b.end - b.start - (a.end - a.start)).slice(0, MAIN_TOPICS);
  return topics
    .filter((topic) => longest.includes(topic))
    .map(({ title }) => title)
    .join(' · ');
}

/** Show notes in Markdown: what the episode is about, then each chapter with its summary. */
export const notes: ChapterFormat = {
  name: 'notes',
  description: 'Show notes in Markdown, with summaries',
  extension: '.md',
  mediaType: 'text/markdown',
  holdsUntimed: true,
  write(list) {
    const description = asText(describe(list));
    const items = visible(list).map(({ start, title, summary }) => {
      const line = ['-', !list.untimed && formatClock(start), title && `**${asText(title)}**`].filter(
        Boolean,
      );
      // Two spaces end a line without ending the paragraph.
      return line.join(' ') + (summary ? `  \n  ${asText(summary)}` : '');
    });
    return joinLines(description ? [`_${description}_`, '', ...items] : items);
  },
};
