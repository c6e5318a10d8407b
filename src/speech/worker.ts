// The thread behind a `Replica`.
import { workerData } from 'node:worker_threads';
import { type Hardware, LARGE_NETWORK, Session } from '../nn/session.ts';
import type { AnyTensor } from '../nn/tensor.ts';
import { serve } from '../nn/thread.ts';
import { Batch, type Expectation, type Reading, type Step } from './whisper/batch.ts';
import type { WhisperConfig } from './whisper/config.ts';

export interface WorkerSetup {
  config: WhisperConfig;
  hardware: Hardware;
  batchSize: number;
}

const { config, hardware, batchSize } = workerData as WorkerSetup;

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
  async close(): Promise<void> {
    await Promise.all([hearing?.dispose(), stepping?.dispose()]);
  },
};

export type Methods = typeof methods;

serve(methods, () => batch.clear());
