import { setMaxListeners } from 'node:events';
import { defaultThreads, usableMemory } from '../files/cores.ts';
import type { CallOptions, SegueOptions } from '../pipeline/options.ts';
import type { Job, Outcome } from './job.ts';
import { JobProcess } from './job-process.ts';

/** What a process may need while it recognises speech. */
const BYTES_PER_PROCESS = 1.5e9;

export interface PoolOptions extends SegueOptions {
  /** How many jobs run at once. They share `threads` between them. Default: 1. */
  processes?: number;
}

export interface PoolCallOptions extends CallOptions {
  /** Called when the job's wait for a free process is over. */
  onStart?: () => void;
}

/** One process a core, as far as memory allows: jobs side by side scale better than threads in one job. */
export function processesFor({ threads = defaultThreads(), device = 'cpu' }: SegueOptions): number {
  if (device !== 'cpu') return 1;
  return Math.max(1, Math.min(threads, Math.floor(usableMemory() / BYTES_PER_PROCESS)));
}

/**
 * Runs jobs in child processes that keep their models loaded. The caller's event loop stays free, and a
 * crash costs only the job that caused it. Children start when first needed, and end with their parent.
 */
export class Pool {
  /** How many jobs run at once. */
  readonly size: number;
  readonly #options: SegueOptions;
  /** Each place holds a child, or nothing until one is needed. */
  readonly #children: (JobProcess | undefined)[] = [];
  readonly #freePlaces: number[];
  readonly #waiting = new Set<(place: number) => void>();
  readonly #closing = new AbortController();

  constructor({ processes = 1, threads = defaultThreads(), ...options }: PoolOptions = {}) {
    this.size = processes;
    this.#options = { ...options, threads: Math.max(1, Math.floor(threads / processes)) };
    this.#freePlaces = Array.from({ length: processes }, (_, place) => place);
    setMaxListeners(0, this.#closing.signal);
  }

  /** Starts the children ahead of their first jobs. */
  warm(): void {
    for (const place of this.#freePlaces) this.#childAt(place);
  }

  /** Runs `runJob` in a child. Jobs start in the order of their calls. */
  run(job: Job, { signal, onProgress, onStart }: PoolCallOptions = {}): Promise<Outcome> {
    const signals = signal ? [signal, this.#closing.signal] : [this.#closing.signal];
    const stopped = new AbortController();
    return new Promise((resolve, reject) => {
      for (const source of signals) source.throwIfAborted();
      const stop = (): void => {
        this.#waiting.delete(start);
        forget();
        stopped.abort();
        reject(signals.find(({ aborted }) => aborted)?.reason);
      };
      const forget = (): void => {
        for (const source of signals) source.removeEventListener('abort', stop);
      };
      const start = async (place: number): Promise<void> => {
        try {
          onStart?.();
          stopped.signal.throwIfAborted();
          const options = { ...this.#options, ...job.models };
          resolve(await this.#childAt(place).run(job, options, { signal: stopped.signal, onProgress }));
        } catch (error) {
          reject(error);
        } finally {
          forget();
          // The child that worked last goes first: it is the likeliest to have its models loaded.
          this.#freePlaces.push(place);
          this.#startNext();
        }
      };
      for (const source of signals) source.addEventListener('abort', stop);
      this.#waiting.add(start);
      this.#startNext();
    });
  }

  /** Cancels every job, and ends the children. */
  async dispose(): Promise<void> {
    this.#closing.abort(new Error('The pool was closed.'));
    await Promise.all(this.#children.map((child) => child?.stop()));
  }

  #childAt(place: number): JobProcess {
    if (!this.#children[place]?.usable) this.#children[place] = new JobProcess();
    return this.#children[place]!;
  }

  #startNext(): void {
    const [start] = this.#waiting;
    if (!start || this.#freePlaces.length === 0) return;
    this.#waiting.delete(start);
    start(this.#freePlaces.pop()!);
  }
}
