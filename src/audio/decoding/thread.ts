import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { SegueError } from '../../core/errors.ts';
import type { DecoderMessage, DecoderRequest } from './worker.ts';

/** Samples a second that the speech networks take. */
export const SAMPLE_RATE = 16_000;

// Node can't start a thread from TypeScript, so src/ and dist/ both name the compiled file.
const WORKER = new URL('../../../dist/audio/decoding/worker.js', import.meta.url);

export interface DecodeOptions {
  /** Default: 16,000. */
  sampleRate?: number;
  /** How many it may keep busy. Default: 1. */
  cores?: number;
  signal?: AbortSignal;
}

/** Decodes on another thread, which keeps working while a network blocks this one. `tracks` are mixed. */
export async function* runDecoder(
  path: string,
  { sampleRate = SAMPLE_RATE, cores = 1, signal }: DecodeOptions,
  tracks = [0],
): AsyncGenerator<Extract<DecoderMessage, { kind: 'opened' | 'samples' }>> {
  signal?.throwIfAborted();
  const waiting = new Int32Array(new SharedArrayBuffer(4));
  const request: DecoderRequest = { path, sampleRate, cores, tracks, waiting };
  const worker = new Worker(WORKER, { workerData: request, execArgv: [] });
  try {
    const messages = on(worker, 'message', { signal, close: ['exit'] }) as AsyncIterable<[DecoderMessage]>;
    for await (const [message] of messages) {
      signal?.throwIfAborted();
      if (message.kind === 'end') return;
      if (message.kind === 'error') throw new SegueError(message.code, message.message);
      if (message.kind === 'samples') {
        Atomics.sub(waiting, 0, 1);
        Atomics.notify(waiting, 0);
      }
      // A caller that never asks for the next block must not keep the process alive.
      worker.unref();
      yield message;
      worker.ref();
    }
    throw new SegueError('input', `The decoder stopped partway through ${path}; export the file again.`);
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  } finally {
    await worker.terminate();
  }
}
