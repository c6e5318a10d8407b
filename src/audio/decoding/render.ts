import { SegueError } from '../../core/errors.ts';
import { formatClock } from '../../core/time.ts';
import type { MediaFile } from '../../media/media-file.ts';
import { type Decoded, type Decoder, openDecoder } from './decoders.ts';
import { Resampler } from './resampler.ts';
import { type AudioSource, type Codec, unsupported } from './source.ts';
import { decodeInStretches } from './stretches.ts';

const MAX_HOURS = 24;
const BLOCK_SECONDS = 4;
/** More threads that decode would wait for this one, which resamples. */
const MOST_HELPERS = 3;
/** A container's times are rounded, so only a run that starts later than this has a gap before it. */
const GAP_SECONDS = 0.05;

/** Whether one channel is the other upside down, as a miswired cable leaves it. */
function isInverse(left: Float32Array, right: Float32Array): boolean {
  let [together, apart] = [0, 0];
  for (let index = 0; index < left.length; index += 17) {
    together += (left[index]! + right[index]!) ** 2;
    apart += (left[index]! - right[index]!) ** 2;
  }
  return together < apart / 20;
}

/** The channels' mean, in the first one's memory. */
function mixDown(channels: Float32Array[]): Float32Array {
  const mix = channels[0]!;
  for (let count = 2; count <= channels.length; count++) {
    const channel = channels[count - 1]!;
    const kept = 1 - 1 / count;
    // An inverse would cancel the voice.
    const added = (isInverse(mix, channel) ? -1 : 1) / count;
    for (let index = 0; index < mix.length; index++)
      mix[index] = kept * mix[index]! + added * channel[index]!;
  }
  return mix;
}

/** Each run's sound, with the time that the container gives for it, if it does. */
async function* decodeRuns(
  file: MediaFile,
  { runs, isBareMpeg }: AudioSource,
  sampleRate: number,
  cores: number,
): AsyncGenerator<Decoded & { start?: number }> {
  const helpers = Math.min(MOST_HELPERS, Math.floor(cores / 2));
  if (isBareMpeg && helpers > 1) return yield* decodeInStretches(runs, helpers);
  let current: { codec: Codec; decode: Decoder } | undefined;
  for await (const { codec, packets, start } of runs) {
    if (packets.length === 0) continue;
    if (current?.codec !== codec) current = { codec, decode: await openDecoder(file, codec, sampleRate) };
    yield { ...(await current.decode(packets)), start };
  }
}

/** The same pieces, in mono at `sampleRate`. */
async function* toMono(
  file: MediaFile,
  pieces: ReturnType<typeof decodeRuns>,
  sampleRate: number,
): AsyncGenerator<{ samples: Float32Array; start?: number }> {
  let resampler: Resampler | undefined;
  for await (const { channelData, sampleRate: rate, start } of pieces) {
    if (!channelData[0]?.length) continue;
    if (resampler?.from !== rate) {
      if (!(rate >= 1000 && rate <= 768_000)) throw unsupported(file, `${rate} Hz`);
      if (resampler) yield { samples: resampler.flush() };
      resampler = new Resampler(rate, sampleRate);
    }
    yield { samples: resampler.push(mixDown(channelData)), start };
  }
  if (resampler) yield { samples: resampler.flush() };
}

function checkLength(file: MediaFile, seconds: number): void {
  if (seconds <= MAX_HOURS * 3600) return;
  throw new SegueError(
    'limit',
    `${file.path} is longer than ${MAX_HOURS} hours; split it into shorter files.`,
  );
}

function checkWhole(file: MediaFile, seconds: number, promised = 0): void {
  if (seconds < promised - Math.max(0.5, 0.01 * promised)) {
    const lengths = `${formatClock(seconds)} of ${formatClock(promised)}`;
    throw file.refusal(`is cut short (it holds ${lengths}); download or export it again`);
  }
  if (seconds === 0) throw file.refusal('holds no sound that Segue can decode; download or export it again');
}

/** Lays a source's samples out as a player would, gaps as silence, in blocks of equal length but the last. */
export async function* render(
  file: MediaFile,
  source: AudioSource,
  sampleRate: number,
  cores: number,
): AsyncGenerator<Float32Array<ArrayBuffer>> {
  checkLength(file, source.promised ?? 0);
  const size = BLOCK_SECONDS * sampleRate;
  let block = new Float32Array(size);
  let blockStart = 0;
  let end: number | undefined;
  const pieces = decodeRuns(file, source, sampleRate, cores);
  for await (const { samples, start = 0 } of toMono(file, pieces, sampleRate)) {
    const stated = Math.round(start * sampleRate);
    const position = end === undefined || stated > end + GAP_SECONDS * sampleRate ? stated : end;
    end = position + samples.length;
    checkLength(file, end / sampleRate);
    for (;;) {
      const offset = position - blockStart;
      if (offset < size)
        block.set(samples.subarray(Math.max(0, -offset), size - offset), Math.max(0, offset));
      if (end <= blockStart + size) break;
      yield block;
      block = new Float32Array(size);
      blockStart += size;
    }
  }
  const length = Math.max(0, end ?? 0);
  checkWhole(file, length / sampleRate, source.promised);
  yield block.slice(0, length - blockStart);
}

/** The sum of rendered tracks, for as long as the longest lasts. */
export async function* mixTracks(
  tracks: AsyncGenerator<Float32Array<ArrayBuffer>>[],
): AsyncGenerator<Float32Array<ArrayBuffer>> {
  for (;;) {
    const steps = await Promise.all(tracks.map((track) => track.next()));
    const [mix, ...others] = steps
      .flatMap(({ done, value }) => (done ? [] : [value]))
      .sort((a, b) => b.length - a.length);
    if (!mix) return;
    for (const block of others)
      for (let index = 0; index < block.length; index++) mix[index]! += block[index]!;
    yield mix;
  }
}
