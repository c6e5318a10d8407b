import { type ChildProcess, fork } from 'node:child_process';
import { SegueError } from '../core/errors.ts';
import type { CallOptions, SegueOptions } from '../pipeline/options.ts';
import { type Job, nameOf, type Outcome } from './job.ts';
import { type FromChild, fromFailure, type ToChild } from './messages.ts';

/** The built file, from `src` and `dist` alike: a child has no TypeScript loader. */
const PROGRAM = new URL('../../dist/jobs/child.js', import.meta.url);

/** How long a child has to stop by itself. */
const GRACE_MS = 2000;

/** A job that reports nothing for this long has hung. */
const SILENCE_MINUTES = 30;

/** Native libraries hold on to what they have allocated, so only a fresh process keeps memory flat for good. */
const JOBS_PER_PROCESS = 500;

/** The process that ran a job died or hung. The file may be at fault, or the machine. */
export class CrashError extends SegueError {
  constructor(job: Job, cause: string) {
    const advice = 'check that the file plays and that there is enough memory';
    super('input', `The process working on ${nameOf(job)} ${cause}; ${advice}.`);
  }
}

/** One child process, which runs one job at a time. */
export class JobProcess {
  readonly #child: ChildProcess;
  /** Resolves to a few words on how the process ended. */
  readonly #ended: Promise<string>;
  #onEnd?: (cause: string) => void;
  #jobsRun = 0;

  constructor() {
    const stderr = process.env.SEGUE_DEBUG ? 'inherit' : 'ignore';
    this.#child = fork(PROGRAM, { execArgv: [], stdio: ['ignore', 'ignore', stderr, 'ipc'] });
    this.#ended = new Promise((resolve) => {
      this.#child.on('exit', (code, signal) => resolve(`crashed (${signal ?? `exit code ${code}`})`));
      this.#child.on('error', ({ message }) => resolve(`didn't start (${message})`));
    });
    void this.#ended.then((cause) => this.#onEnd?.(cause));
  }

  get usable(): boolean {
    return this.#child.connected && !this.#child.killed;
  }

  /** Settles only when the child is free or dead, even if the job is cancelled. */
  async run(job: Job, options: SegueOptions, { signal, onProgress }: CallOptions): Promise<Outcome> {
    let hung = false;
    let outcome: Outcome | undefined;
    let grace: NodeJS.Timeout | undefined;
    const silence = setTimeout(() => {
      hung = true;
      this.#kill();
    }, SILENCE_MINUTES * 60_000);
    const cancel = (): void => {
      this.#send({ type: 'cancel' });
      grace = setTimeout(() => this.#kill(), GRACE_MS);
    };
    signal?.addEventListener('abort', cancel);
    try {
      outcome = await new Promise<Outcome>((resolve, reject) => {
        this.#onEnd = (cause) =>
          reject(new CrashError(job, hung ? `hung for ${SILENCE_MINUTES} minutes` : cause));
        this.#child.on('message', (message: FromChild) => {
          silence.refresh();
          if (message.type === 'done') resolve(message.outcome);
          else if (message.type === 'failed') reject(fromFailure(message.failure));
          else if (!signal?.aborted) onProgress?.(message.progress);
        });
        this.#send({ type: 'run', job, options });
      });
      return outcome;
    } finally {
      clearTimeout(silence);
      clearTimeout(grace);
      signal?.removeEventListener('abort', cancel);
      this.#child.removeAllListeners('message');
      this.#onEnd = undefined;
      // A job that was already done has run no network.
      if (outcome?.status !== 'unchanged' && ++this.#jobsRun === JOBS_PER_PROCESS) await this.stop();
    }
  }

  /** Closing the channel lets the child remove its half-written files on the way out. */
  async stop(): Promise<void> {
    if (this.#child.connected) this.#child.disconnect();
    const grace = setTimeout(() => this.#kill(), GRACE_MS);
    await this.#ended;
    clearTimeout(grace);
  }

  #send(message: ToChild): void {
    // A message is lost only to a child that is dying, and its end is reported anyway.
    if (this.#child.connected) this.#child.send(message, () => {});
  }

  #kill(): void {
    this.#child.kill('SIGKILL');
  }
}
