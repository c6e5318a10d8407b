// MP3 and MP2: frames one after another, with no container.
import type { CodecFrame } from 'codec-parser';
import { sum } from '../../core/statistics.ts';
import type { AudioFile } from './audio-file.ts';
import { parseFrames } from './frames.ts';
import type { Run, Source } from './source.ts';

const PROBE_BYTES = 2 ** 17;

function firstFrames(file: AudioFile, start: number): CodecFrame[] {
  return [...parseFrames<CodecFrame>('audio/mpeg', [file.read(start, PROBE_BYTES)])].flat();
}

const bytesIn = (frames: CodecFrame[]): number => sum(frames.map(({ data }) => data.length));

/** Any bytes hold a frame header here and there, so frames must make up much of the opening. */
export function isMpeg(file: AudioFile, start: number): boolean {
  const frames = firstFrames(file, start);
  return frames.length > 1 && bytesIn(frames) > Math.min(PROBE_BYTES, file.size - start) / 4;
}

/** The number of frames that a Xing, Info or VBRI header in the first frame announces. */
function announcedFrames({ data }: CodecFrame): number | undefined {
  const bytes = Buffer.from(data);
  const tag = /Xing|Info|VBRI/.exec(bytes.toString('latin1', 0, 42));
  if (!tag) return undefined;
  if (tag[0] === 'VBRI') return bytes.readUInt32BE(tag.index + 14);
  return bytes.readUInt32BE(tag.index + 4) & 1 ? bytes.readUInt32BE(tag.index + 8) : undefined;
}

function* runs(file: AudioFile, start: number, end: number): Generator<Run> {
  let run: Run = { codec: { name: 'mpeg' }, packets: [] };
  let sampleRate: number | undefined;
  for (const frames of parseFrames<CodecFrame>('audio/mpeg', file.chunks(start, end))) {
    for (const { header, data } of frames) {
      // Spliced adverts often bring their own rate.
      if (sampleRate !== undefined && header.sampleRate !== sampleRate) {
        yield run;
        run = { codec: { name: 'mpeg' }, packets: [] };
      }
      sampleRate = header.sampleRate;
      run.packets.push(data);
    }
    yield run;
    run = { codec: run.codec, packets: [] };
  }
}

export function openMpeg(file: AudioFile, start: number, end: number): Source {
  const frames = firstFrames(file, start);
  const frameSeconds = frames[0]!.duration / 1000;
  const announced = announcedFrames(frames[0]!);
  return {
    runs: runs(file, start, end),
    promised: announced ? announced * frameSeconds : undefined,
    estimate: ((end - start) / bytesIn(frames)) * frames.length * frameSeconds,
  };
}
