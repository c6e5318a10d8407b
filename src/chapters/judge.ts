import type { Chapter } from '../core/chapter.ts';
import { unreadable } from '../core/chapter-list.ts';
import { median, runningTotals } from '../core/statistics.ts';
import type { Task } from '../core/task.ts';
import { formatClock } from '../core/time.ts';
import { isRoundHour } from './mentions.ts';
import {
  asWidenedMinutes,
  type ListContext,
  type ListedTime,
  OPENING_SECONDS,
  REREADERS,
  type Rereading,
} from './rereadings.ts';

/** What a list that has no start near zero may be instead. */
function otherKind(times: ListedTime[], starts: number[]): string | undefined {
  if (Math.min(...starts) < OPENING_SECONDS) return undefined;
  if (times.every(({ written }) => isRoundHour(written))) return 'times of day';
  if (!times.every(({ written }) => /^0?[1-9]\d*:\d+$/.test(written))) return undefined;
  const gap = median(starts.slice(1).map((start, n) => Math.abs(start - starts[n]!)));
  // Chapters are spread over their episode, but the lengths of songs and the minutes of an evening lie close together.
  const areHuddled = times.length > 2 && gap < 60 && Math.max(...starts) < 2 * Math.min(...starts);
  const areLabels = times.every(({ isLabel, written }) => isLabel && /^[1-9]\d*:(?!00)/.test(written));
  return gap <= 3 || areHuddled || areLabels ? 'verses, scores, lengths or times of day' : undefined;
}

/** An end was written as its start was, so it can't stay beside a start that has another meaning. */
function withStarts(times: ListedTime[], starts: number[]): Chapter[] {
  const areMoved = times.some(({ chapter }, n) => chapter.start !== starts[n]);
  return times.map(({ chapter }, n) =>
    areMoved ? { ...chapter, start: starts[n]!, end: undefined } : chapter,
  );
}

function accept({ meaning, starts, example, isSure, advice }: Rereading, name: string, task: Task): number[] {
  if (!isSure) throw unreadable(name, `its times, as on ${example.place}, may be ${meaning}`, advice);
  const message = `The times in ${name}, as on ${example.place}, were read as ${meaning}.`;
  task.onWarning?.({ code: 'times-reread', message });
  return starts;
}

function meantChapters(times: ListedTime[], name: string, context: ListContext & Task): Chapter[] {
  const starts = times.map(({ chapter }) => chapter.start);
  if (context.hasLengths) {
    const widened = asWidenedMinutes(times, runningTotals(starts).slice(0, -1), context);
    const totals = widened ? accept(widened, name, context) : runningTotals(starts);
    return withStarts(times, totals).map((chapter, n) => ({ ...chapter, end: totals[n + 1] }));
  }
  if (times.length < 2) return times.map(({ chapter }) => chapter);
  for (const reread of REREADERS) {
    const rereading = reread(times, starts, context);
    if (rereading) return withStarts(times, accept(rereading, name, context));
  }
  const kind = otherKind(times, starts);
  if (!kind) return times.map(({ chapter }) => chapter);
  throw unreadable(
    name,
    `its times, as on ${times[0]!.place}, seem to be ${kind}`,
    'if they are starts, add one at 00:00',
  );
}

/**
 * Decides whether a list of times is a list of chapters, for notes, tables and feeds alike. It returns a chapter
 * for every time or refuses them all, and warns wherever it doesn't take them at face value.
 */
export function judgeTimes(times: ListedTime[], name: string, context: ListContext & Task): Chapter[] {
  const chapters = meantChapters(times, name, context);
  const { duration = Infinity } = context;
  const late = chapters.findIndex(({ start }) => start >= duration);
  if (late >= 0) {
    const cause = `${times[late]!.place} starts at ${formatClock(chapters[late]!.start)}, and the episode ends at ${formatClock(duration)}`;
    throw unreadable(name, cause, "check that time and the episode's length");
  }
  const early = times.find((_, n) => chapters[n]!.start < (chapters[n - 1]?.start ?? 0));
  if (early) {
    const message = `The times in ${name} go back at ${early.place}, so they were sorted; check it for a typo.`;
    context.onWarning?.({ code: 'chapters-reordered', message });
  }
  return chapters;
}
