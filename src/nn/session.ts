import { setImmediate } from 'node:timers/promises';
import { isMainThread } from 'node:worker_threads';
import ort from 'onnxruntime-node';
import { messageOf, SegueError } from '../core/errors.ts';
import type { Device } from '../core/options.ts';
import { Graph } from './graph.ts';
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

let saturation: Promise<boolean> | undefined;

/** Whether sums of 8-bit products overflow on this processor, as they do on x64 without VNNI. */
async function saturates(): Promise<boolean> {
  const size = 16;
  const graph = new Graph();
  const weights = graph.constant({
    type: 'int8',
    data: new Int8Array(size ** 2).fill(127),
    dims: [size, size],
  });
  graph.output('sums', graph.input('x', 'uint8').op('MatMulInteger', [weights]));
  const session = await ort.InferenceSession.create(graph.encode(), {
    intraOpNumThreads: 1,
    logSeverityLevel: 4,
  });
  const { sums } = await session.run({
    x: new ort.Tensor(new Uint8Array(size ** 2).fill(255), [size, size]),
  });
  await session.release();
  return sums!.data[0] !== size * 255 * 127;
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
    saturation ??= saturates();
    const options: ort.InferenceSession.SessionOptions = {
      executionProviders: [device],
      intraOpNumThreads: threads,
      logSeverityLevel: 4,
      extra: {
        session: {
          // The kernel that can't overflow takes twice as long, so it is used only where it must be.
          x64quantprecision: (await saturation) ? '1' : '0',
          // Threads that spin between runs would take cores from the other sessions.
          force_spinning_stop: '1',
        },
      },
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
    const feeds = Object.entries(inputs).map(([name, { type, data, dims }]) => [
      name,
      new ort.Tensor(type, data, dims),
    ]);
    const outputs = await this.#session.run(Object.fromEntries(feeds));
    // Lets timers, signals and sockets have their turn between runs.
    await setImmediate();
    return outputs as Outputs;
  }

  dispose(): Promise<void> {
    return this.#session.release();
  }
}
