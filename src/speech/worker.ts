// The thread behind a `Replica`. ONNX Runtime blocks the thread that calls it, so each copy of Whisper has its own.
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../core/errors.ts';
import { type Hardware, LARGE_NETWORK, Session } from '../nn/session.ts';
import type { AnyTensor } from '../nn/tensor.ts';
import { Batch, type Expectation, type Reading, type Step } from './whisper/batch.ts';
import type { WhisperConfig } from './whisper/config.ts';

export interface WorkerSetup {
  config: WhisperConfig;
  hardware: Hardware;
  batchSize: number;
}

/** `unfinished` is shared with the main thread, and counts the calls that are still to finish. */
const { config, hardware, batchSize, unfinished } = workerData as WorkerSetup & { unfinished: Int32Array };

let hearing: Session<Record<string, AnyTensor>> | undefined;
let stepping: Session<Step> | undefined;
let batch: Batch;

const methods = {
  async openHearing(path: string): Promise<void> {
    hearing = await Session.open(path, hardware, LARGE_NETWORK);
  },
  async openStepping(path: string): Promise<void> {
    stepping = await Session.open(path, hardware, LARGE_NETWORK);
    batch = new Batch(hearing!, stepping, config, batchSize);
  },
  hear: (samples: Float32Array): Promise<void> => batch.hear(samples),
  languages: (): Promise<Record<string, number>> => batch.languages(),
  read: (expectations: Expectation[]): Promise<Reading[]> => batch.read(expectations),
  clear: async (): Promise<void> => batch.clear(),
  async close(): Promise<void> {
    await Promise.all([hearing?.dispose(), stepping?.dispose()]);
  },
};

export type Methods = typeof methods;

export interface Request {
  id: number;
  method: keyof Methods;
  argument: unknown;
}

export type Reply = { id: number; result?: unknown; error?: string };

parentPort!.on('message', async ({ id, method, argument }: Request) => {
  const reply: Reply = await methods[method](argument as never).then(
    (result) => ({ id, result }),
    (error) => ({ id, error: messageOf(error) }),
  );
  parentPort!.postMessage(reply);
  Atomics.sub(unfinished, 0, 1);
  Atomics.notify(unfinished, 0);
});
