import { setImmediate } from 'node:timers/promises';
import { isMainThread } from 'node:worker_threads';
import ort from 'onnxruntime-node';
import { messageOf, SegueError } from '../core/errors.ts';
import type { Device } from '../core/options.ts';
import type { AnyTensor, Tensor } from './tensor.ts';

// ONNX Runtime reports each session to Microsoft unless this is set before its first one.
// Another thread has only a copy of the environment, which the runtime doesn't see.
if (isMainThread) process.env.ORT_DISABLE_TELEMETRY = '1';
// Its failures come back as errors, and needn't be printed as well.
ort.env.logLevel = 'fatal';

/** Where networks run. */
export interface Hardware {
  threads: number;
  device: Device;
}

/** For a large network, planning a run's memory ahead takes a second block of it, and saves no time. */
export const LARGE_NETWORK = { enableMemPattern: false };

/** In newer Nodes, the runtime wraps float16 data in a `Float16Array`, which its native half takes to be empty. */
function toFeed({ type, data, dims }: AnyTensor): ort.Tensor {
  const feed = new ort.Tensor(type, data, dims);
  return type === 'float16' ? Object.defineProperty(feed, 'data', { value: data }) : feed;
}

/** The runtime's own tensors lose their data on the way to another thread, and in newer Nodes may hold a `Float16Array`. */
function toPlain({ type, data, dims }: AnyTensor): AnyTensor {
  return {
    type,
    dims,
    data: type === 'float16' ? new Uint16Array(data.buffer, data.byteOffset, data.length) : data,
  };
}

/** A loaded graph. `Outputs` names the tensors that it returns. */
export class Session<Outputs = Record<string, Tensor>> {
  readonly #session: ort.InferenceSession;

  private constructor(session: ort.InferenceSession) {
    this.#session = session;
  }

  /** `model` is an `.onnx` file's path or bytes. */
  static async open<Outputs = Record<string, Tensor>>(
    model: string | Uint8Array,
    { threads, device }: Hardware,
    overrides: ort.InferenceSession.SessionOptions = {},
  ): Promise<Session<Outputs>> {
    if (!process.env.ORT_DISABLE_TELEMETRY) {
      const advice = 'set ORT_DISABLE_TELEMETRY=1 in the main thread before starting the worker';
      throw new SegueError('usage', `A worker thread can't turn ONNX Runtime's telemetry off; ${advice}.`);
    }
    const options: ort.InferenceSession.SessionOptions = {
      executionProviders: [device],
      intraOpNumThreads: threads,
      logSeverityLevel: 4,
      // Threads that spin between runs would take cores from the other sessions.
      extra: { session: { force_spinning_stop: '1' } },
      ...overrides,
    };
    try {
      return new Session(await ort.InferenceSession.create(model as string, options));
    } catch (cause) {
      const advice = device === 'cpu' ? '' : '; install its provider or use the CPU';
      throw new SegueError('model', `Can't load a network on ${device} (${messageOf(cause)})${advice}.`, {
        cause,
      });
    }
  }

  async run(inputs: Record<string, AnyTensor>): Promise<Outputs> {
    const feeds = Object.entries(inputs).map(([name, tensor]) => [name, toFeed(tensor)]);
    const outputs = await this.#session.run(Object.fromEntries(feeds));
    // Lets timers, signals and sockets have their turn between runs.
    await setImmediate();
    const plain = Object.entries(outputs).map(([name, tensor]) => [name, toPlain(tensor as AnyTensor)]);
    return Object.fromEntries(plain);
  }

  dispose(): Promise<void> {
    return this.#session.release();
  }
}
