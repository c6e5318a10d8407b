// The thread behind one of the language model's sections.
import { workerData } from 'node:worker_threads';
import type { Precision } from '../../nn/scope.ts';
import { type Hardware, LARGE_NETWORK, Session } from '../../nn/session.ts';
import type { Weights } from '../../nn/tensor.ts';
import { serve } from '../../nn/thread.ts';
import type { LlamaConfig } from './llama.ts';
import { type Pass, type Reservation, type Result, Section } from './section.ts';

export interface WorkerSetup {
  config: LlamaConfig;
  layers: number[];
  precision: Precision;
  hardware: Hardware;
}

const { config, layers, precision, hardware } = workerData as WorkerSetup;

let session: Session | undefined;
let section: Section;

const methods = {
  async open(path: string): Promise<void> {
    session = await Session.open(path, hardware, LARGE_NETWORK);
    section = new Section(session, config, layers, precision);
  },
  adapt: (adapters: Weights): void => section.adapt(adapters),
  reserve: (reservation: Reservation): void => section.reserve(reservation),
  read: (pass: Pass): Promise<Result> => section.read(pass),
  close: (): Promise<void> | undefined => session?.dispose(),
};

export type Methods = typeof methods;

serve(methods);
