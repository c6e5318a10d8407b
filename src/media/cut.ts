// Cuts any kind of media that Mediabunny can take apart and put together.
import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import {
  ADTS,
  AdtsOutputFormat,
  Conversion,
  EncodedAudioPacketSource,
  EncodedPacketSink,
  FLAC,
  FlacOutputFormat,
  type InputAudioTrack,
  type InputFormat,
  type InputTrack,
  MATROSKA,
  type MetadataTags,
  MkvOutputFormat,
  MovOutputFormat,
  MP4,
  Mp4OutputFormat,
  OGG,
  OggOutputFormat,
  Output,
  type OutputFormat,
  QTFF,
  StreamTarget,
  type StreamTargetChunk,
  WEBM,
  WebMOutputFormat,
} from 'mediabunny';
import type { Task } from '../core/task.ts';
import type { Span } from '../core/time.ts';
import { stemOf } from '../files/episodes.ts';
import type { Container, Cutter } from './container.ts';
import { writeAll } from './draft.ts';
import { inputFrom } from './input.ts';
import type { MediaFile } from './media-file.ts';
import { moveFlacFrame } from './xiph/flac-frames.ts';

const CHUNK_BYTES = 2 ** 20;

/** Each part is of the same kind as the whole. */
const OUTPUT_FORMATS = new Map<InputFormat, () => OutputFormat>([
  [MP4, () => new Mp4OutputFormat({ fastStart: false })],
  [QTFF, () => new MovOutputFormat({ fastStart: false })],
  [OGG, () => new OggOutputFormat()],
  [FLAC, () => new FlacOutputFormat()],
  [ADTS, () => new AdtsOutputFormat()],
  [WEBM, () => new WebMOutputFormat()],
  [MATROSKA, () => new MkvOutputFormat()],
]);

type TaggedSpan = Span & { tags: MetadataTags };

/** Each packet goes to the part that its end falls in, so that parts neither overlap nor leave a gap. */
async function copyAudio(
  track: InputAudioTrack,
  output: Output,
  { start, end, tags }: TaggedSpan,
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
  tracks: InputTrack[],
  output: Output,
  { start, end, tags }: TaggedSpan,
  { signal }: Task,
): Promise<void> {
  const copy = { mode: 'forced', shiftTolerance: Number.POSITIVE_INFINITY } as const;
  const trim = { start, end: Number.isFinite(end) ? end : undefined };
  const conversion = await Conversion.init({
    input: tracks[0]!.input,
    video: (track) => ({ discard: !tracks.includes(track) }),
    output,
    trim,
    tags,
    copy,
    showWarnings: false,
  });
  if (!conversion.isValid || conversion.discardedTracks.some(({ track }) => tracks.includes(track)))
    throw new Error("a track can't be copied");
  await conversion.execute({ pauseSignal: signal });
  signal?.throwIfAborted();
}

/** Copies a part's packets, as they are, into a new file. */
async function copyPart(
  tracks: InputTrack[],
  part: TaggedSpan,
  format: OutputFormat,
  path: string,
  task: Task,
): Promise<void> {
  const [track, ...others] = tracks;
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
    else await copyVideo(tracks, output, part, task);
  } finally {
    await file.close();
  }
}

export async function openCutter(
  file: MediaFile,
  container: Container | undefined,
  task: Task,
): Promise<Cutter> {
  const input = inputFrom(file, [...OUTPUT_FORMATS.keys()]);
  const newFormat = OUTPUT_FORMATS.get(await input.getFormat())!;
  // The raw tags hold the whole episode's chapters and length, which are wrong for a part.
  const { raw: _, lyrics: __, ...shared } = await input.getMetadataTags();
  const all = await input.getTracks();
  const tracks = all.filter(({ id }) => !container?.pictureTrackIds?.includes(id));
  const album = shared.title ?? shared.album ?? basename(stemOf(file.path));
  return {
    extension: newFormat().fileExtension,
    duration: (await container?.duration()) ?? (await input.computeDuration()),
    cut({ start, end, title, number, count }, path) {
      const tags = { ...shared, album, title, trackNumber: number, tracksTotal: count };
      return copyPart(tracks, { start, end, tags }, newFormat(), path, task);
    },
  };
}
