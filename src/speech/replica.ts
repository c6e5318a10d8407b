import { Worker } from 'node:worker_threads';
import { SegueError } from '../core/errors.ts';
import type { Methods, Reply, Request, WorkerSetup } from './worker.ts';

/** Node 20 starts threads only from JavaScript, so this leads to the built file from `src` and `dist` alike. */
const WORKER = new URL('../../dist/speech/worker.js', import.meta.url);
const LONGEST_STEP_MS = 10_000;

/** One copy of Whisper, in a thread of its own. It keeps the process alive only while it works. */
export class Replica {
  readonly #worker: Worker;
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  readonly #unfinished = new Int32Array(new SharedArrayBuffer(4));
  #calls = 0;
  #failure: string | undefined;

  constructor(setup: WorkerSetup) {
    this.#worker = new Worker(WORKER, {
      workerData: { ...setup, unfinished: this.#unfinished },
      execArgv: [],
    });
    this.#worker.on('message', (reply: Reply) => this.#settle(reply));
    this.#worker.on('error', (error) => this.#fail(`Speech recognition stopped (${error.message}).`));
    this.#worker.on('exit', () => this.#fail('Speech recognition has been shut down.'));
    this.#worker.unref();
  }

  async call<Name extends keyof Methods>(
    method: Name,
    ...[argument]: Parameters<Methods[Name]>
  ): Promise<Awaited<ReturnType<Methods[Name]>>> {
    if (this.#failure) throw new SegueError('model', this.#failure);
    const id = this.#calls++;
    const { result, error } = await new Promise<Reply>((resolve) => {
      if (this.#waiting.size === 0) this.#setBusy(true);
      this.#waiting.set(id, resolve);
      Atomics.add(this.#unfinished, 0, 1);
      this.#worker.postMessage({ id, method, argument } satisfies Request);
    });
    if (error !== undefined) throw new SegueError('model', error);
    return result as Awaited<ReturnType<Methods[Name]>>;
  }

  async dispose(): Promise<void> {
    if (!this.#failure) await this.call('close');
    await this.#worker.terminate();
  }

  #settle(reply: Reply): void {
    this.#waiting.get(reply.id)!(reply);
    this.#waiting.delete(reply.id);
    if (this.#waiting.size === 0) this.#setBusy(false);
  }

  #setBusy(busy: boolean): void {
    this.#worker[busy ? 'ref' : 'unref']();
    process[busy ? 'on' : 'off']('exit', this.#windDown);
  }

  /** A process that exits while one of its threads is inside ONNX Runtime crashes, so this waits for the step. */
  readonly #windDown = (): void => {
    this.call('clear').catch(() => {});
    for (let left = Atomics.load(this.#unfinished, 0); left > 0; left = Atomics.load(this.#unfinished, 0)) {
      if (Atomics.wait(this.#unfinished, 0, left, LONGEST_STEP_MS) === 'timed-out') return;
    }
  };

  #fail(error: string): void {
    this.#failure ??= error;
    for (const id of this.#waiting.keys()) this.#settle({ id, error });
  }
}
