// An MP3 is cut as ranges of bytes, which takes a tenth of the time of passing each frame through a muxer.
import { basename } from 'node:path';
import { firstAtLeast } from '../../core/search.ts';
import type { Task } from '../../core/task.ts';
import { stemOf } from '../../files/episodes.ts';
import type { Cutter, Part } from '../container.ts';
import { writePieces } from '../draft.ts';
import type { MediaFile } from '../media-file.ts';
import { afterSummary, encodeSummary, walkFrames } from './frames.ts';
import { textFrame } from './id3-chapters.ts';
import { encodeTag } from './id3-tag.ts';
import type { Frame, Tag } from './id3-types.ts';

/** What is as true of a part as of the episode: its people, genre, rights, date, language, notes and cover. */
const SHARED_FRAMES = /^(TPE[1-4]|TCOM|TCON|TCOP|TPUB|TYER|TDAT|TDRC|TLAN|COMM|APIC)$/;

/** When each frame ends, and where it starts. `offsets` has one more, where the last frame ends. */
async function indexFrames(
  file: MediaFile,
  start: number,
  { signal }: Task,
): Promise<{ ends: number[]; offsets: number[] }> {
  const [ends, offsets]: [number[], number[]] = [[], [start]];
  let blockStart = start;
  await file.scan({ start, end: file.size }, (block) => {
    signal?.throwIfAborted();
    const used = walkFrames(block, ({ seconds, bytes }, offset) => {
      offsets[ends.length] = blockStart + offset;
      offsets.push(blockStart + offset + bytes);
      ends.push((ends.at(-1) ?? 0) + seconds);
    });
    blockStart += used;
    return used;
  });
  return { ends, offsets };
}

function tagOf({ title, number, count }: Part, { version, frames }: Tag, path: string): Buffer {
  const named = (id: string): Frame | undefined => frames.find((frame) => frame.id === id);
  const album = named('TIT2') ?? named('TALB') ?? textFrame('TALB', basename(stemOf(path)), version);
  const own = [textFrame('TIT2', title, version), textFrame('TRCK', `${number}/${count}`, version)];
  const shared = frames.filter(({ id }) => SHARED_FRAMES.test(id));
  return encodeTag({
    version,
    frames: [...own, { ...album, id: 'TALB' }, ...shared],
    padding: Buffer.alloc(0),
  });
}

export async function openMp3Cutter(
  file: MediaFile,
  firstFrame: number,
  tag: Tag,
  task: Task,
): Promise<Cutter> {
  const { ends, offsets } = await indexFrames(file, await afterSummary(file, firstFrame), task);
  return {
    extension: '.mp3',
    duration: ends.at(-1) ?? 0,
    async cut(part, path) {
      // Each frame goes to the part that its end falls in.
      const places = offsets.slice(firstAtLeast(ends, part.start), firstAtLeast(ends, part.end) + 1);
      const audio = { start: places[0]!, end: places.at(-1)! };
      const summary = encodeSummary(await file.peek(audio.start, 4), places);
      await writePieces(path, file, (append) => append(tagOf(part, tag, file.path), summary, audio), task);
    },
  };
}
