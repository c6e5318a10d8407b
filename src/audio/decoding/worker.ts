// The entry point of the decoding thread.
import { parentPort, workerData } from 'node:worker_threads';
import { type ErrorCode, SegueError } from '../../core/errors.ts';
import { MediaFile } from '../../media/media-file.ts';
import { muteDecoders } from './decoders.ts';
import { openSource } from './formats.ts';
import { mixTracks, render } from './render.ts';

export interface DecoderRequest {
  path: string;
  sampleRate: number;
  cores: number;
  /** The audio tracks to mix. Track 0 is the one that players choose. */
  tracks: number[];
  /** Shared between the threads: how many blocks have been sent and not yet taken. */
  waiting: Int32Array;
}

export type DecoderMessage =
  | { kind: 'opened'; estimate?: number; trackCount: number }
  | { kind: 'samples'; samples: Float32Array }
  | { kind: 'end' }
  | { kind: 'error'; code: ErrorCode; message: string };

/** About eight minutes: enough to have a recogniser's next batch ready. */
const MAX_WAITING_BLOCKS = 120;

function send(message: DecoderMessage, transfer: ArrayBuffer[] = []): void {
  parentPort!.postMessage(message, transfer);
}

async function decode(
  file: MediaFile,
  { sampleRate, cores, tracks, waiting }: DecoderRequest,
): Promise<void> {
  if (file.size === 0) throw file.refusal('is empty; download or export it again');
  const source = await openSource(file);
  const sources = [source, ...(source.others ?? [])];
  send({ kind: 'opened', estimate: source.promised ?? source.estimate, trackCount: sources.length });
  const rendered = tracks.map((track) => render(file, sources[track]!, sampleRate, cores));
  for await (const samples of mixTracks(rendered)) {
    Atomics.wait(waiting, 0, MAX_WAITING_BLOCKS);
    Atomics.add(waiting, 0, 1);
    send({ kind: 'samples', samples }, [samples.buffer]);
  }
}

muteDecoders();

const request: DecoderRequest = workerData;
try {
  await MediaFile.use(request.path, (file) => decode(file, request));
  send({ kind: 'end' });
} catch (error) {
  const failure =
    error instanceof SegueError
      ? error
      : new SegueError('input', `${request.path} is damaged or cut short; download or export it again.`);
  send({ kind: 'error', code: failure.code, message: failure.message });
}
