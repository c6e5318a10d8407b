// MP3 and MP2: frames one after another, with no container.
import { sum } from '../../core/statistics.ts';
import type { MediaFile, Range } from '../../media/media-file.ts';
import { type AudioFrame, readSummary, walkFrames } from '../../media/mp3/frames.ts';
import { type AudioSource, CHUNK_BYTES, type Run } from './source.ts';

const PROBE_BYTES = 2 ** 17;

interface Packet {
  frame: AudioFrame;
  data: Buffer;
}

/** The frames in a range, a few seconds at a time. */
async function* packetsIn(file: MediaFile, { start, end }: Range): AsyncGenerator<Packet[]> {
  for (let at = start; at < end; ) {
    const block = await file.peek(at, Math.min(CHUNK_BYTES, end - at));
    const packets: Packet[] = [];
    at += walkFrames(block, (frame, offset) => {
      packets.push({ frame, data: block.subarray(offset, offset + frame.bytes) });
    });
    yield packets;
  }
}

async function* runs(file: MediaFile, range: Range): AsyncGenerator<Run> {
  let run: Run = { codec: { name: 'mpeg' }, packets: [] };
  let sampleRate: number | undefined;
  for await (const packets of packetsIn(file, range)) {
    for (const { frame, data } of packets) {
      // Spliced adverts often bring their own rate.
      if (frame.sampleRate !== sampleRate) {
        yield run;
        run = { codec: { name: 'mpeg' }, packets: [] };
      }
      sampleRate = frame.sampleRate;
      run.packets.push(data);
    }
    yield run;
    run = { codec: run.codec, packets: [] };
  }
}

/** Any bytes hold a frame header here and there, so this gives nothing unless frames make up much of the opening. */
export async function mpegSource(file: MediaFile, { start, end }: Range): Promise<AudioSource | undefined> {
  const probed = Math.min(PROBE_BYTES, end - start);
  const opening: Packet[] = [];
  for await (const packets of packetsIn(file, { start, end: start + probed })) opening.push(...packets);
  const bytes = sum(opening.map(({ data }) => data.length));
  if (opening.length < 2 || bytes <= probed / 4) return undefined;

  const { frame, data } = opening[0]!;
  const announced = readSummary(data)?.frames;
  return {
    runs: runs(file, { start, end }),
    isBareMpeg: true,
    promised: announced ? announced * frame.seconds : undefined,
    estimate: ((end - start) / bytes) * opening.length * frame.seconds,
  };
}
