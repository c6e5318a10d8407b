import { setTimeout } from 'node:timers/promises';
import { Queue } from 'bullmq';
import { type Redis, ReplyError } from 'ioredis';
import { messageOf, SegueError } from '../../core/errors.ts';
import type { Progress } from '../../core/task.ts';
import type { ChapterResult } from '../../pipeline/options.ts';
import type { Job, Outcome } from '../job.ts';
import { fromFailure } from '../messages.ts';
import type { PoolCallOptions } from '../pool.ts';
import type { Report } from '../report.ts';
import { cancellationKey, connect, type Note, QUEUE_NAME, refusal } from './connection.ts';
import { collect, type JobQueue, KEEP_SECONDS, noteIfNoWorker, POLL_MS, submit } from './submit.ts';

interface Call extends PoolCallOptions {
  end(report: Report): void;
}

/** Runs jobs one by one on workers, as a `Pool` does on this machine, and brings back their results. */
export class QueueRunner {
  readonly #url: string;
  readonly #connection: Redis;
  readonly #queue: JobQueue;
  /** The jobs that are being followed, by their ids in Redis. */
  readonly #jobs = new Map<string, Job>();
  readonly #calls = new Map<string, Call>();
  #isOpen = true;

  private constructor(url: string, connection: Redis) {
    this.#url = url;
    this.#connection = connection;
    this.#queue = new Queue(QUEUE_NAME, { connection });
    // The connection reports its own outages.
    this.#queue.on('error', () => {});
  }

  static async connect(url: string, note: Note): Promise<QueueRunner> {
    const runner = new QueueRunner(url, await connect(url, note));
    await noteIfNoWorker(runner.#queue, note);
    void runner.#follow(note);
    return runner;
  }

  /** Redis ignores an `id` that it has, so running a job again after a restart only follows it. */
  async run(job: Job, call: PoolCallOptions & { id: string }): Promise<Pick<Outcome, 'result' | 'warnings'>> {
    const { signal } = call;
    const id = `served-${call.id}`;
    signal?.throwIfAborted();
    const {
      error,
      result,
      warnings = [],
    } = await new Promise<Report>((end, reject) => {
      this.#jobs.set(id, job);
      this.#calls.set(id, { ...call, end });
      signal?.addEventListener('abort', () => {
        reject(signal.reason);
        // Nobody waits for this, as Redis may be away. A job that it misses only wastes a worker's time.
        if (this.#isOpen) this.#cancel(id).catch(() => {});
      });
      submit(this.#queue, new Map([[id, job]]), { followed: true }).catch((error) => {
        if (error instanceof ReplyError) reject(refusal(this.#url, error));
      });
    }).finally(() => {
      this.#jobs.delete(id);
      this.#calls.delete(id);
    });
    if (error) throw fromFailure(error);
    if (!result) throw new SegueError('model', 'An older worker took this job; upgrade the workers.');
    return { result: result as ChapterResult, warnings };
  }

  /** Stops following. The workers carry on, even with jobs whose signals abort from here on. */
  dispose(): void {
    this.#isOpen = false;
    this.#connection.disconnect();
  }

  async #cancel(id: string): Promise<void> {
    await this.#connection.set(cancellationKey(id), '', 'EX', KEEP_SECONDS);
    await this.#queue.remove(id);
  }

  async #follow(note: Note): Promise<void> {
    let lastFault = '';
    while (this.#isOpen) {
      try {
        if (this.#jobs.size > 0) await this.#poll();
      } catch (error) {
        if (this.#isOpen && messageOf(error) !== lastFault) note(`Warning: ${messageOf(error)}`);
        lastFault = messageOf(error);
      }
      await setTimeout(POLL_MS);
    }
  }

  async #poll(): Promise<void> {
    const queue = this.#queue;
    const unfinished = await queue.getJobCountByTypes('waiting', 'active', 'delayed');
    for (const id of await queue.getRanges(['active'])) {
      const progress = this.#jobs.has(id) && (await queue.getJob(id))?.progress;
      if (progress) this.#calls.get(id)?.onProgress?.(progress as Progress);
      else this.#calls.get(id)?.onStart?.();
    }
    await collect(queue, this.#jobs, async (id, report) => {
      this.#jobs.delete(id);
      this.#calls.get(id)?.end(report);
    });
    // If the queue is idle, Redis has lost the jobs that are still being followed.
    if (unfinished === 0) await submit(queue, this.#jobs, { followed: true });
  }
}
