import { open } from 'node:fs/promises';
import {
  Conversion,
  EncodedAudioPacketSource,
  EncodedPacketSink,
  type Input,
  type InputAudioTrack,
  type MetadataTags,
  Output,
  type OutputFormat,
  StreamTarget,
  type StreamTargetChunk,
} from 'mediabunny';
import type { Task } from '../core/task.ts';
import type { Span } from '../core/time.ts';
import { writeAll } from './draft.ts';
import { moveFlacFrame } from './xiph/flac-frames.ts';

const CHUNK_BYTES = 2 ** 20;

/** A stretch of the media, and the tags of the file that it becomes. The last one's end is infinite. */
export interface Part extends Span {
  tags: MetadataTags;
}

/** Each packet goes to the part that its end falls in, so that parts neither overlap nor leave a gap. */
async function copyAudio(
  track: InputAudioTrack,
  output: Output,
  { start, end, tags }: Part,
  { signal }: Task,
): Promise<void> {
  const [codec, decoderConfig] = [await track.getCodec(), await track.getDecoderConfig()];
  if (!codec || !decoderConfig) throw new Error('its audio is in an unknown codec');
  const source = new EncodedAudioPacketSource(codec);
  output.addAudioTrack(source);
  output.setMetadataTags(tags);
  await output.start();

  const sink = new EncodedPacketSink(track);
  const first = (start > 0 && (await sink.getPacket(start))) || undefined;
  const after = (Number.isFinite(end) && (await sink.getPacket(end))) || undefined;
  let origin: number | undefined;
  let index = 0;
  for await (const packet of sink.packets(first, after)) {
    signal?.throwIfAborted();
    origin ??= packet.timestamp;
    const timestamp = packet.timestamp - origin;
    const sample = Math.round(timestamp * decoderConfig.sampleRate);
    const data = codec === 'flac' ? moveFlacFrame(packet.data, index++, sample) : packet.data;
    await source.add(packet.clone({ timestamp, data }), { decoderConfig });
  }
  await output.finalize();
}

/** A part of a video has to reach back to a key frame. */
async function copyVideo(
  input: Input,
  output: Output,
  { start, end, tags }: Part,
  { signal }: Task,
): Promise<void> {
  const copy = { mode: 'forced', shiftTolerance: Number.POSITIVE_INFINITY } as const;
  const trim = { start, end: Number.isFinite(end) ? end : undefined };
  const conversion = await Conversion.init({ input, output, trim, tags, copy, showWarnings: false });
  if (!conversion.isValid || conversion.discardedTracks.length > 0)
    throw new Error("a track can't be copied");
  await conversion.execute({ pauseSignal: signal });
  signal?.throwIfAborted();
}

/** Copies a part's packets, as they are, into a new file. */
export async function cut(
  input: Input,
  part: Part,
  format: OutputFormat,
  path: string,
  task: Task,
): Promise<void> {
  const [track, ...others] = await input.getTracks();
  const file = await open(path, 'w');
  // Mediabunny's own file target overlooks a write that a full disk cuts short.
  const stream = new WritableStream<StreamTargetChunk>({
    write: ({ data, position }) => writeAll(file, data, position),
  });
  const output = new Output({
    format,
    target: new StreamTarget(stream, { chunked: true, chunkSize: CHUNK_BYTES }),
  });
  try {
    if (track?.isAudioTrack() && others.length === 0) await copyAudio(track, output, part, task);
    else await copyVideo(input, output, part, task);
  } finally {
    await file.close();
  }
}
