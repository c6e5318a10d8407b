import type { Chapter, ChapterList } from '../../core/chapter.ts';
import { visible } from '../../core/chapter-list.ts';
import { formatClock } from '../../core/time.ts';
import { type ChapterFormat, joinLines } from '../format.ts';
import { writeTimestampLine } from '../timestamp-line.ts';

const MIN_CHAPTERS = 3;
/** A first chapter that starts within this many seconds is moved to zero. */
const LEAD_IN_SECONDS = 10;

type Entry = Chapter & { seconds: number };

/** What a platform asks of timestamps in a description, beyond three or more in order from zero. */
interface Platform {
  name: string;
  label: string;
  /** One shorter chapter makes the platform ignore the list. */
  minSeconds: number;
  hours?: boolean;
  /** Rules that only the author can meet. Each reads on from the platform's name. */
  rules: Record<string, (entry: Entry) => boolean>;
}

/** Platforms see whole seconds, so the rules are applied after rounding. */
function obey(list: ChapterList, { minSeconds }: Platform, warn: (rule: string) => void): Entry[] {
  const chapters = visible(list).map(({ start, title }, index) => ({
    start: Math.floor(start),
    title: title || `Chapter ${index + 1}`,
  }));
  if (chapters[0] && chapters[0].start >= LEAD_IN_SECONDS) {
    warn(`needs a chapter at 00:00, so "Intro" was added before ${formatClock(chapters[0].start)}`);
    chapters.unshift({ start: 0, title: 'Intro' });
  }
  const end = list.duration ?? list.chapters.at(-1)?.end ?? Number.POSITIVE_INFINITY;
  const kept: Chapter[] = [];
  for (const [index, chapter] of chapters.entries()) {
    const start = kept.length ? chapter.start : 0;
    if ((chapters[index + 1]?.start ?? end) - start >= minSeconds) kept.push({ ...chapter, start });
    else warn(`needs each chapter to last ${minSeconds} s, so "${chapter.title}" was left out`);
  }
  return kept.map((chapter, index) => ({
    ...chapter,
    seconds: (kept[index + 1]?.start ?? end) - chapter.start,
  }));
}

function descriptionFormat(platform: Platform): ChapterFormat {
  const { name, label, hours, rules } = platform;
  return {
    name,
    description: `Timestamps for a description on ${label}`,
    extension: '.txt',
    mediaType: 'text/plain',
    write(list, { onWarning }) {
      const warn = (rule: string): void =>
        onWarning?.({ code: 'platform-rule', message: `${label} ${rule}.` });
      const entries = obey(list, platform, warn);
      if (entries.length < MIN_CHAPTERS)
        warn(`shows no fewer than ${MIN_CHAPTERS} chapters, and this list has ${entries.length}`);
      for (const [rule, isBroken] of Object.entries(rules)) {
        const [first, ...others] = entries.filter(isBroken);
        if (first) warn(`${rule}; see "${first.title}"${others.length ? ` and ${others.length} more` : ''}`);
      }
      return joinLines(entries.map((entry) => writeTimestampLine(entry, hours)));
    },
  };
}

export const youtube = descriptionFormat({
  name: 'youtube',
  label: 'YouTube',
  minSeconds: 10,
  rules: { 'takes no angle brackets in a description': ({ title }) => /[<>]/.test(title) },
});

export const spotify = descriptionFormat({
  name: 'spotify',
  label: 'Spotify',
  minSeconds: 1,
  rules: {
    'takes at most one punctuation mark before a title': ({ title }) =>
      /^\p{P}\s*\p{P}|^[-–—:•·]\s/u.test(title),
    'advises chapters of at least 30 s': ({ seconds }) => seconds < 30,
    'advises titles under 40 characters': ({ title }) => [...title].length >= 40,
    'advises against emoji and HTML in titles': ({ title }) => /\p{Emoji_Presentation}|<[^<>]+>/u.test(title),
  },
});

export const apple = descriptionFormat({
  name: 'apple',
  label: 'Apple Podcasts',
  minSeconds: 1,
  hours: true,
  rules: {},
});
