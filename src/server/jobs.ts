import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { CallOptions, ChapterResult } from '../pipeline/options.ts';
import { Refusal, toProblem } from './problems.ts';
import type { Job as JobStatus } from './schemas.ts';

/** An ended job is forgotten after this long, or once this many newer ones have ended. */
const KEEP_MS = 3_600_000;
const KEEP_COUNT = 200;

/** Chapters one episode, somewhere other than on the server's thread. */
export type Work = (hooks: CallOptions & { onStart: () => void }) => Promise<ChapterResult>;

/** One episode on its way to chapters. It emits `change` whenever its status does. */
export class Job extends EventEmitter<{ change: [] }> {
  status: JobStatus;
  /** Resolves once the job has ended, however it did. */
  readonly ended: Promise<void>;
  readonly #cancellation = new AbortController();
  #result?: ChapterResult;

  constructor(name: string, work: Work) {
    super();
    this.setMaxListeners(0);
    this.status = { id: randomUUID(), name, state: 'queued', fraction: 0 };
    this.ended = this.#run(work);
  }

  get active(): boolean {
    return this.status.state === 'queued' || this.status.state === 'running';
  }

  /** Throws, saying why, unless the job is done. */
  get result(): ChapterResult {
    if (this.#result) return this.#result;
    const { state, error } = this.status;
    if (error) throw new Refusal(422, error.code, error.message);
    throw new Refusal(409, 'not-done', `The job is ${state}; only one that is done has chapters.`);
  }

  cancel(): Promise<void> {
    this.#cancellation.abort();
    return this.ended;
  }

  async #run(work: Work): Promise<void> {
    const { signal } = this.#cancellation;
    const update = (change: Partial<JobStatus>): void => {
      if (!this.active) return;
      this.status = { ...this.status, progress: undefined, ...change };
      this.emit('change');
    };
    try {
      this.#result = await work({
        signal,
        onStart: () => update({ state: 'running' }),
        onProgress: ({ stage, done, total, fraction = 0 }) =>
          update({
            state: 'running',
            fraction: Math.max(fraction, this.status.fraction),
            progress: { stage, done, total },
          }),
      });
      update({ state: 'done', fraction: 1, warnings: this.#result.warnings });
    } catch (error) {
      update(signal.aborted ? { state: 'cancelled' } : { state: 'failed', error: toProblem(error) });
    }
  }
}

/** The server's jobs. Those that haven't ended, uploads included, are limited in number. */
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
    const job = await prepare().catch((error) => {
      this.#pending--;
      throw error;
    });
    const { id } = job.status;
    this.#all.set(id, job);
    void job.ended.then(() => {
      this.#pending--;
      if (this.#ended.push(id) > KEEP_COUNT) this.#all.delete(this.#ended.shift()!);
      setTimeout(() => this.#all.delete(id), KEEP_MS).unref();
    });
    return job;
  }

  find(id: string): Job | undefined {
    return this.#all.get(id);
  }

  get(id: string): Job {
    const job = this.find(id);
    if (job) return job;
    throw new Refusal(404, 'not-found', 'There is no such job, or it has expired; send the file again.');
  }

  /** Cancels a job that hasn't ended, and forgets it either way. */
  async remove(id: string): Promise<JobStatus> {
    const job = this.get(id);
    await job.cancel();
    this.#all.delete(id);
    return job.status;
  }

  async cancelAll(): Promise<void> {
    await Promise.all([...this.#all.values()].map((job) => job.cancel()));
  }
}
