import type { ChapterList } from '../core/chapter.ts';
import type { Outcome } from './job.ts';
import { type Failure, toFailure } from './messages.ts';

/** How a job of a batch ended, as plain data. */
export interface Report extends Partial<Omit<Outcome, 'status' | 'result'>> {
  /** `kept`: a person's chapters were in the way, and were left alone. */
  status: Outcome['status'] | 'kept' | 'failed';
  /** Why it was kept or failed. */
  error?: Failure;
  /** Seconds from the job's start to its end. */
  seconds?: number;
  /** The chapters of a job that has nowhere to write them. */
  result?: ChapterList;
}

export function reportError(error: unknown): Report {
  const failure = toFailure(error);
  return { status: failure.code === 'exists' ? 'kept' : 'failed', error: failure };
}

/** Times `work`, and keeps only the chapters of its result: an analysis is too big to collect. */
export async function reportOutcome(work: () => Promise<Outcome>): Promise<Report> {
  const start = performance.now();
  const { result, ...outcome } = await work();
  const list = result && { chapters: result.chapters, duration: result.duration, untimed: result.untimed };
  return { ...outcome, seconds: Math.round(performance.now() - start) / 1000, result: list };
}
