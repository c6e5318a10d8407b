import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { doubtOf } from '../core/doubt.ts';
import type { CallOptions, ChapterResult } from '../pipeline/options.ts';
import { Refusal, toProblem } from './problems.ts';
import type { Job as JobStatus } from './schemas.ts';

/** An ended job that is kept nowhere else is forgotten after this long, or once this many newer ones have ended. */
const KEEP_MS = 3_600_000;
const KEEP_COUNT = 200;

/** Chapters one episode, somewhere other than on the server's thread. */
export type Work = (hooks: CallOptions & { onStart: () => void }) => Promise<ChapterResult>;

/** Stores a job that is done or has failed, before anyone hears so, and returns it as stored. It never rejects. */
type Keep = (ended: JobStatus) => Promise<JobStatus>;

export function queued(name: string, id: string = randomUUID()): JobStatus {
  return { id, name, state: 'queued', fraction: 0, createdAt: new Date().toISOString() };
}

/** Throws, saying why, unless the job is done. */
export function requireDone({ state, error }: JobStatus): void {
  if (state === 'done') return;
  if (error) throw new Refusal(422, error.code, error.message);
  throw new Refusal(409, 'not-done', `The job is ${state}; only one that is done has chapters.`);
}

/** One episode on its way to chapters. It emits `change` whenever its status does. */
export class Job extends EventEmitter<{ change: [] }> {
  status: JobStatus;
  /** Resolves once the job has ended, however it did. */
  readonly ended: Promise<void>;
  readonly #cancellation = new AbortController();
  #result?: ChapterResult;

  /** `origin` is a new job's name, or a stored job. */
  constructor(origin: string | JobStatus, work: Work, keep?: Keep) {
    super();
    this.setMaxListeners(0);
    this.status = typeof origin === 'string' ? queued(origin) : origin;
    this.ended = this.#run(work, keep);
  }

  get active(): boolean {
    return this.status.state === 'queued' || this.status.state === 'running';
  }

  /** Throws, saying why, unless the job is done. */
  get result(): ChapterResult {
    requireDone(this.status);
    return this.#result!;
  }

  cancel(): Promise<void> {
    this.#cancellation.abort();
    return this.ended;
  }

  async #run(work: Work, keep?: Keep): Promise<void> {
    const { signal } = this.#cancellation;
    const update = (change: Partial<JobStatus>): void => {
      if (!this.active) return;
      this.status = { ...this.status, ...change };
      this.emit('change');
    };
    let end: Partial<JobStatus>;
    try {
      this.#result = await work({
        signal,
        onStart: () => update({ state: 'running' }),
        onProgress: ({ stage, done, total, fraction = 0 }) =>
          update({
            state: 'running',
            // A queue may start a job again on another worker.
            fraction: Math.max(fraction, this.status.fraction),
            progress: { stage, done, total },
          }),
      });
      end = { state: 'done', fraction: 1, warnings: this.#result.warnings, doubt: doubtOf(this.#result) };
    } catch (error) {
      end = signal.aborted ? { state: 'cancelled' } : { state: 'failed', error: toProblem(error) };
    }
    const ended = { ...this.status, progress: undefined, endedAt: new Date().toISOString(), ...end };
    update(keep && ended.state !== 'cancelled' ? await keep(ended) : ended);
  }
}

/** The jobs in memory. Those that haven't ended, uploads included, are limited in number. */
export class Jobs {
  readonly #limit: number;
  readonly #all = new Map<string, Job>();
  readonly #ended: string[] = [];
  #pending = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  get pending(): number {
    return this.#pending;
  }

  /** Takes a place in the queue before `prepare` runs, so that a full server receives no upload. */
  async add(prepare: () => Promise<Job>): Promise<Job> {
    if (this.#pending >= this.#limit) {
      throw new Refusal(429, 'queue-full', `The queue is full at ${this.#limit} jobs; try again shortly.`);
    }
    this.#pending++;
    try {
      return this.resume(await prepare());
    } finally {
      this.#pending--;
    }
  }

  /** Adds a job that was accepted already, whatever the limit. */
  resume(job: Job): Job {
    const { id } = job.status;
    this.#pending++;
    this.#all.set(id, job);
    void job.ended.then(() => {
      this.#pending--;
      // The store has it now.
      if (job.status.expiresAt) return this.forget(id);
      if (this.#ended.push(id) > KEEP_COUNT) this.forget(this.#ended.shift()!);
      setTimeout(() => this.forget(id), KEEP_MS).unref();
    });
    return job;
  }

  find(id: string): Job | undefined {
    return this.#all.get(id);
  }

  forget(id: string): void {
    this.#all.delete(id);
  }

  async cancelAll(): Promise<void> {
    await Promise.all([...this.#all.values()].map((job) => job.cancel()));
  }
}
