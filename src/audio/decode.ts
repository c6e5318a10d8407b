import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { SegueError } from '../core/errors.ts';
import type { DecoderMessage, DecoderRequest } from './decoding/worker.ts';

/** Samples a second that the speech networks take. */
export const SAMPLE_RATE = 16_000;

// Node can't start a thread from TypeScript, so src/ and dist/ both name the compiled file.
const WORKER = new URL('../../dist/audio/decoding/worker.js', import.meta.url);

export interface DecodeOptions {
  /** Default: 16,000. */
  sampleRate?: number;
  signal?: AbortSignal;
}

/** Decodes on another thread, which keeps working while a network blocks this one. */
async function* runDecoder(
  path: string,
  { sampleRate = SAMPLE_RATE, signal }: DecodeOptions,
): AsyncGenerator<Extract<DecoderMessage, { kind: 'opened' | 'samples' }>> {
  signal?.throwIfAborted();
  const waiting = new Int32Array(new SharedArrayBuffer(4));
  const request: DecoderRequest = { path, sampleRate, waiting };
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

/**
 * A recording as mono samples, in blocks of a few seconds. The first sample is a player's 0:00, and the
 * samples' count gives the true duration. The file's content, never its name, decides how it is read.
 */
export async function* decodeAudio(path: string, options: DecodeOptions = {}): AsyncGenerator<Float32Array> {
  for await (const message of runDecoder(path, options)) {
    if (message.kind === 'samples') yield message.samples;
  }
}

/** Seconds, as far as the file's header tells. It may be far out, so it only serves to show progress. */
export async function estimateDuration(path: string): Promise<number | undefined> {
  const decoder = runDecoder(path, {});
  // Decoding reports what is wrong with a file.
  const first = await decoder.next().catch(() => undefined);
  await decoder.return(undefined);
  return first?.value?.estimate;
}
