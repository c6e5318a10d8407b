import { sum } from '../../core/statistics.ts';
import type { Progress } from '../../core/task.ts';
import { formatClock } from '../../core/time.ts';
import { type Job, nameOf } from '../../jobs/job.ts';
import type { Report } from '../../jobs/report.ts';
import {
  printNote,
  printWarning,
  printWarningCounts,
  progressBar,
  showProgress,
  showStatus,
} from '../terminal.ts';

const LOG_INTERVAL_MS = 30_000;
const MAX_LISTED = 50;
const DOUBTFUL_LISTED = 5;

const STATUS_LABELS: Record<Report['status'], string> = {
  made: 'chaptered',
  published: "with the publisher's chapters",
  unchanged: 'unchanged',
  kept: 'kept',
  failed: 'failed',
};

function printList(heading: string, lines: string[], most: number, record?: string): void {
  if (lines.length === 0) return;
  const rest =
    lines.length > most ? [`and ${lines.length - most} more${record ? `, in ${record}` : ''}`] : [];
  printNote([`${heading}:`, ...lines.slice(0, most), ...rest].join('\n  '));
}

/** Counts a batch's jobs as they end, and shows how it is going. */
export class Tally {
  readonly counts: Record<Report['status'], number> = {
    made: 0,
    published: 0,
    unchanged: 0,
    kept: 0,
    failed: 0,
  };
  readonly #total: number;
  readonly #record?: string;
  readonly #start = performance.now();
  /** How far each running job is, from 0 to 1. */
  readonly #running = new Map<Job, number>();
  readonly #lists = { kept: [] as string[], failed: [] as string[] };
  /** The most doubtful first. */
  #doubtful: { name: string; doubt: number }[] = [];
  #programmeSeconds = 0;
  #loggedAt = this.#start;

  /** `record` is where whatever is too long for the screen can be read in full. */
  constructor(total: number, record?: string) {
    this.#total = total;
    this.#record = record;
    this.#draw();
  }

  progress(job: Job, progress: Progress): void {
    const { stage, fraction = 0 } = progress;
    this.#running.set(job, fraction);
    // Models are announced, as they are for one episode; a feed's episodes would flood the log.
    if (stage === 'download' && !progress.subject?.includes('://')) showProgress(progress);
    else this.#draw();
  }

  add(job: Job, { status, error, warnings = [], duration = 0, doubt }: Report): void {
    this.#running.delete(job);
    this.counts[status]++;
    if (status === 'made') this.#programmeSeconds += duration;
    if (doubt) {
      const ranked = [...this.#doubtful, { name: nameOf(job), doubt }].sort((a, b) => b.doubt - a.doubt);
      this.#doubtful = ranked.slice(0, DOUBTFUL_LISTED);
    }
    const named = (message: string): string =>
      message.includes(nameOf(job)) ? message : `${nameOf(job)}: ${message}`;
    for (const { code, message } of warnings) {
      // A second run skips the episode, so a warning that is neither shown nor recorded would be lost.
      if (this.#record) printWarning({ code, message: named(message) });
      else printNote(`Warning: ${named(message)}`);
    }
    if (error && status === 'kept') this.#lists.kept.push(error.message);
    if (error && status === 'failed') this.#lists.failed.push(named(error.message));
    this.#draw();
  }

  summarise(): void {
    printWarningCounts(this.#record && `see ${this.#record}`);
    const doubtful = this.#doubtful.map(({ name, doubt }) => `${doubt.toFixed(2)}  ${name}`);
    if (this.counts.made > 1) printList('Most doubtful, to check first', doubtful, DOUBTFUL_LISTED);
    printList('Kept', this.#lists.kept, MAX_LISTED);
    // Without a record, this is the only place that names the failures.
    printList('Failed', this.#lists.failed, this.#record ? MAX_LISTED : Infinity, this.#record);
    const parts = Object.entries(STATUS_LABELS).flatMap(([status, label]) => {
      const count = this.counts[status as Report['status']];
      return count > 0 ? [`${count} ${label}`] : [];
    });
    const left = this.#total - this.#ended;
    if (left > 0) parts.push(`${left} still to do`);
    const programme =
      this.#programmeSeconds >= 360
        ? `${(this.#programmeSeconds / 3600).toFixed(1)} hours of programme in `
        : '';
    printNote(`${parts.join(', ')} (${programme}${formatClock(this.#seconds)}).`);
  }

  get #ended(): number {
    return sum(Object.values(this.counts));
  }

  get #seconds(): number {
    return (performance.now() - this.#start) / 1000;
  }

  #draw(): void {
    const partly = sum(this.#running.values());
    const done = this.#ended + partly;
    // Skipped episodes take no time, so they say nothing of the pace.
    const worked = this.counts.made + partly;
    const left = worked > 0 ? `, ${formatClock((this.#seconds / worked) * (this.#total - done))} left` : '';
    const failed = this.counts.failed > 0 ? `, ${this.counts.failed} failed` : '';
    const line = `${this.#ended} of ${this.#total} episodes${failed}${left}`;
    showStatus(`${progressBar(done / this.#total)} ${line}`);
    if (process.stderr.isTTY || performance.now() - this.#loggedAt < LOG_INTERVAL_MS) return;
    this.#loggedAt = performance.now();
    printNote(line);
  }
}
