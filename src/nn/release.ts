import { MessageChannel } from 'node:worker_threads';
import type { AnyTensor } from './tensor.ts';

/** Whatever is sent through a closed port is dropped. */
const { port1: drain } = new MessageChannel();
drain.close();

/** Frees a run's outputs at once, and leaves them empty. The collector would let 64 MB pile up in each thread. */
export function release(tensors: readonly AnyTensor[]): void {
  drain.postMessage(
    undefined,
    tensors.map(({ data }) => data.buffer as ArrayBuffer),
  );
}
