// ONNX Runtime blocks the thread that calls it, so networks that run side by side each have a thread of their own.
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { messageOf, SegueError } from '../core/errors.ts';

/** What a thread offers. `close` frees its networks. */
type Service = Record<string, (argument: never) => unknown> & { close(): unknown };

/** One without a method is an interruption. */
interface Request {
  id: number;
  method?: string;
  argument?: unknown;
}

type Reply = { id: number; result?: unknown; error?: string };

/** Both threads see these numbers. */
type Shared = Record<'unfinished' | 'exiting', Int32Array>;

const LONGEST_STEP_MS = 10_000;

function sharedNumber(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4));
}

/** A thread that answers calls in their order. It keeps the process alive only while it works. */
export class NetworkThread<Methods extends Service> {
  readonly #worker: Worker;
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  readonly #shared: Shared = { unfinished: sharedNumber(), exiting: sharedNumber() };
  #calls = 0;
  #failure: string | undefined;

  /** `script` calls `serve`, and finds `setup` in its `workerData`. `job` opens the message of a failure. */
  constructor(script: URL, setup: object, job: string) {
    this.#worker = new Worker(script, { workerData: { ...setup, ...this.#shared }, execArgv: [] });
    this.#worker.on('message', (reply: Reply) => this.#settle(reply));
    this.#worker.on('error', (error) => this.#fail(`${job} stopped (${error.message}).`));
    this.#worker.on('exit', () => this.#fail(`${job} has been shut down.`));
    this.#worker.unref();
  }

  call<Name extends keyof Methods & string>(
    method: Name,
    ...[argument]: Parameters<Methods[Name]>
  ): Promise<Awaited<ReturnType<Methods[Name]>>> {
    return this.#send({ method, argument }) as Promise<Awaited<ReturnType<Methods[Name]>>>;
  }

  /** Reaches the thread ahead of the calls that are waiting. */
  async interrupt(): Promise<void> {
    await this.#send({});
  }

  async dispose(): Promise<void> {
    if (!this.#failure) await this.#send({ method: 'close' });
    await this.#worker.terminate();
  }

  async #send(request: Omit<Request, 'id'>): Promise<unknown> {
    if (this.#failure) throw new SegueError('model', this.#failure);
    const id = this.#calls++;
    const { result, error } = await new Promise<Reply>((resolve) => {
      if (this.#waiting.size === 0) this.#setBusy(true);
      this.#waiting.set(id, resolve);
      Atomics.add(this.#shared.unfinished, 0, 1);
      this.#worker.postMessage({ id, ...request } satisfies Request);
    });
    if (error !== undefined) throw new SegueError('model', error);
    return result;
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
    const { unfinished, exiting } = this.#shared;
    Atomics.store(exiting, 0, 1);
    this.interrupt().catch(() => {});
    for (let left = Atomics.load(unfinished, 0); left > 0; left = Atomics.load(unfinished, 0)) {
      if (Atomics.wait(unfinished, 0, left, LONGEST_STEP_MS) === 'timed-out') return;
    }
  };

  #fail(error: string): void {
    this.#failure ??= error;
    for (const id of this.#waiting.keys()) this.#settle({ id, error });
  }
}

/** The other end of a `NetworkThread`. */
export function serve(methods: Service, onInterrupt?: () => void): void {
  const { unfinished, exiting } = workerData as Shared;
  const answer = async (id: number, work: () => unknown): Promise<void> => {
    try {
      parentPort!.postMessage({ id, result: await work() } satisfies Reply);
    } catch (error) {
      parentPort!.postMessage({ id, error: messageOf(error) } satisfies Reply);
    }
    Atomics.sub(unfinished, 0, 1);
    Atomics.notify(unfinished, 0);
  };
  let queue = Promise.resolve();
  parentPort!.on('message', ({ id, method, argument }: Request) => {
    const call = (): unknown => Atomics.load(exiting, 0) || methods[method!]!(argument as never);
    if (method) queue = queue.then(() => answer(id, call));
    else answer(id, () => onInterrupt?.());
  });
}
