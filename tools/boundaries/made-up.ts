// Kinds of episode that the labelled shows lack, put together from real talk.
import type { Example } from '../../src/core/episode.ts';
import { groupBy } from '../../src/core/group.ts';
import { Random } from '../../src/core/random.ts';
import { firstAtLeast } from '../../src/core/search.ts';
import { mean } from '../../src/core/statistics.ts';
import type { Sentence } from '../../src/core/transcript.ts';
import { HEADINGS, MENTIONS, NUMBERS, PARTS, RETURNS, SIGN_OFFS, TEASERS } from './phrases.ts';

/** A sentence, and the seconds until the next. */
interface Line {
  text: string;
  seconds: number;
  pause: number;
}

const SECONDS_A_LETTER = 0.065;
const EXCERPT_SECONDS = 1200;

const pick = <Item>(items: readonly Item[], random: Random): Item => items[random.below(items.length)]!;

function linesOf(sentences: readonly Sentence[]): Line[] {
  return sentences.map(({ text, start, end }, index) => ({
    text,
    seconds: end - start,
    pause: Math.max(0, (sentences[index + 1]?.start ?? end) - end),
  }));
}

function episodeOf(show: string, name: string, chapters: Line[][]): Example {
  const sentences: Sentence[] = [];
  let time = 0;
  const starts = chapters.map((lines) => {
    const start = time;
    for (const { text, seconds, pause } of lines) {
      sentences.push({ text, start: time, end: time + seconds });
      time += seconds + pause;
    }
    return start;
  });
  return {
    show,
    name,
    transcript: { sentences, duration: time, language: 'en' },
    boundaries: starts.slice(1),
  };
}

/** Stories, each as its sentences, read one after another. In two bulletins of three, some are cut to briefs. */
function bulletin(stories: readonly Sentence[][], random: Random): Line[][] {
  const shareOfBriefs = pick([0, 0.5, 0.9], random);
  return random
    .shuffled(stories)
    .slice(0, 5 + random.below(6))
    .map((sentences) => {
      const isBrief = random.uniform() < shareOfBriefs;
      const seconds = isBrief ? 8 + random.below(20) : 60 + random.below(300);
      const lines = linesOf(sentences.filter(({ start }) => start - sentences[0]!.start < seconds));
      // A pause in a transcript that has no others would give the join away.
      const pause = (1 + random.uniform()) * mean(lines.map((line) => line.pause));
      return lines.with(-1, { ...lines.at(-1)!, pause });
    });
}

/** The sentences of each chapter but the opening. */
export function chaptersOf({ transcript: { sentences }, boundaries }: Example): Sentence[][] {
  const chapterOf = ({ start, end }: Sentence): number => firstAtLeast(boundaries, (start + end) / 2);
  return groupBy(sentences, chapterOf).slice(1);
}

/** Some chapters in a row, each as its lines. */
function excerpt({ transcript: { sentences, duration }, boundaries }: Example, random: Random): Line[][] {
  const edges = [0, ...boundaries, duration];
  const first = random.below(edges.filter((edge) => edge < duration - EXCERPT_SECONDS).length);
  const lines = linesOf(sentences);
  const middles = sentences.map(({ start, end }) => (start + end) / 2);
  return edges
    .slice(first, -1)
    .map((edge, index) =>
      lines.filter((_, at) => middles[at]! >= edge && middles[at]! < edges[first + index + 1]!),
    )
    .filter(({ length }, index) => length > 0 && edges[first + index]! < edges[first]! + EXCERPT_SECONDS);
}

function spoken(template: string, fillers: Record<string, string>): Line {
  const text = template.replace(/[%#*]/g, (mark) => fillers[mark]!);
  return {
    text: text[0]!.toUpperCase() + text.slice(1),
    seconds: 0.5 + text.length * SECONDS_A_LETTER,
    pause: 0,
  };
}

/** A few words from early in a chapter. */
function subjectOf(lines: Line[], random: Random): string {
  const words = pick(lines.slice(0, 8), random).text.match(/[\p{L}\p{N}']+/gu) ?? [];
  return words.slice(-2 - random.below(6)).join(' ');
}

/** An excerpt whose chapters are counted out as parts, or teased before a break. Either may mention parts in passing. */
function presented(example: Example, style: 'parts' | 'teasers', random: Random): Example {
  const chapters = excerpt(example, random);
  const part = pick(PARTS, random);
  const inDigits = random.uniform() < 0.3;
  const say = (templates: string[], number: number, about: Line[]): Line =>
    spoken(pick(templates, random), {
      '%': part,
      '#': inDigits ? String(number + 1) : NUMBERS[number % NUMBERS.length]!,
      '*': subjectOf(about, random),
    });
  const sometimes = (share: number, line: Line): Line[] => (random.uniform() < share ? [line] : []);

  const rewritten = chapters.map((lines, index) => {
    const mention = sometimes(0.6, say(MENTIONS, random.below(NUMBERS.length), lines));
    const body = lines.toSpliced(1 + random.below(lines.length), 0, ...mention);
    if (style === 'parts') return index === 0 ? body : [say(HEADINGS, index, lines), ...body];
    const next = chapters[index + 1];
    const opening = index === 0 ? [] : sometimes(0.5, say(RETURNS, index, lines));
    const closing = next ? [say(TEASERS, index, next), ...sometimes(0.7, say(SIGN_OFFS, index, next))] : [];
    return [...opening, ...body, ...closing];
  });
  return episodeOf(style, example.name, rewritten);
}

/** `count` episodes of each style, from these real ones. */
export function presentedEpisodes(examples: readonly Example[], count: number): Example[] {
  const usable = examples.filter(
    ({ transcript, boundaries }) => boundaries.length > 3 && transcript.duration > EXCERPT_SECONDS,
  );
  return (['parts', 'teasers'] as const).flatMap((style, seed) =>
    Array.from({ length: count }, (_, index) => {
      const random = new Random(seed, index);
      return presented(pick(usable, random), style, random);
    }),
  );
}

export function bulletins(stories: readonly Sentence[][], count: number, show = 'bulletins'): Example[] {
  return Array.from({ length: count }, (_, index) =>
    episodeOf(show, `${index}`, bulletin(stories, new Random(index))),
  );
}
