import { visible } from '../../core/chapter-list.ts';
import { SegueError } from '../../core/errors.ts';
import { formatClock } from '../../core/time.ts';
import { hasText } from '../bytes.ts';
import type { Embedded, OpenContainer } from '../container.ts';
import type { Piece } from '../media-file.ts';
import { isChapterFrame, readChapterFrames } from '../mp3/id3-chapters.ts';
import { encodeTag, parseTag } from '../mp3/id3-tag.ts';
import type { Tag } from '../mp3/id3-types.ts';
import { type Chunk, encodeChunk, endOf, MAX_SIZE, WAVE_SIGNATURE } from './chunks.ts';
import { OWN_LIST, readCuePoints, writeCuePoints } from './cue-points.ts';
import { waveCutter } from './cut.ts';
import { assemble, bodyOf, checkWhole, copyOf, parseWave, type WaveFile } from './wave-file.ts';

const LISTS = ['adtl', OWN_LIST];

/** Some editors put an ID3 tag with chapters in a chunk. */
async function tagWithChapters(wave: WaveFile, chunk: Chunk): Promise<Tag | undefined> {
  if (chunk.id.toLowerCase() !== 'id3 ') return undefined;
  const bytes = await bodyOf(wave, chunk);
  const version = bytes[3];
  const tag =
    hasText(bytes, 'ID3') && (version === 3 || version === 4) ? parseTag(bytes, version) : undefined;
  return tag?.frames.some(isChapterFrame) ? tag : undefined;
}

async function read(wave: WaveFile): Promise<Embedded> {
  const bodies = (names: string[]): Promise<Buffer[]> =>
    Promise.all(wave.chunks.filter(({ name }) => names.includes(name)).map((chunk) => bodyOf(wave, chunk)));
  const [points] = await bodies(['cue ']);
  const marked =
    points && readCuePoints({ points, lists: await bodies(LISTS) }, wave.sampleRate, wave.file.path);
  if (marked?.chapters.length) return marked;
  for (const chunk of wave.chunks) {
    const tag = await tagWithChapters(wave, chunk);
    // A cue point can't take over an ID3 frame.
    if (tag)
      return { chapters: readChapterFrames(tag).chapters.map(({ foreign: _, ...chapter }) => chapter) };
  }
  return { chapters: [] };
}

async function withoutChapters(wave: WaveFile, chunk: WaveFile['chunks'][number]): Promise<Piece[]> {
  if (chunk.name === 'cue ' || LISTS.includes(chunk.name)) return [];
  const tag = await tagWithChapters(wave, chunk);
  if (!tag) return copyOf(chunk);
  return [
    encodeChunk(
      chunk.id,
      encodeTag({ ...tag, frames: tag.frames.filter((frame) => !isChapterFrame(frame)) }),
    ),
  ];
}

/** WAV, BWF or RF64, with chapters as labelled cue points after the samples. */
export const openWave: OpenContainer = async (file) => {
  if (!WAVE_SIGNATURE.test(await file.text(0, 12))) return undefined;
  const wave = await parseWave(file);
  const { format, data, sampleRate, bytesPerSecond } = wave;
  const samples = { start: data.start, end: Math.min(file.size, data.start + data.size) };
  return {
    name: 'WAV',
    read: () => read(wave),
    duration: async () => (bytesPerSecond ? (samples.end - samples.start) / bytesPerSecond : undefined),
    // The size tells a file that is cut short from a whole one with the same samples.
    sound: () => [
      Buffer.from(String(data.size)),
      { start: format.start, end: format.start + format.size },
      samples,
    ],
    openCutter: async (task) => waveCutter(wave, task),
    fit(chapters) {
      checkWhole(wave);
      const held = visible({ chapters }).map(({ start, title, kind, summary }) => ({
        start,
        title,
        kind,
        summary,
      }));
      if (held.every(({ start }) => start * sampleRate <= MAX_SIZE)) return held;
      const cause = `The cue points of ${file.path} reach only ${formatClock(MAX_SIZE / sampleRate)} at its sample rate`;
      throw new SegueError('limit', `${cause}; write a chapter file instead.`);
    },
    async rewrite(embedded, append) {
      const added = writeCuePoints(embedded, sampleRate);
      await append(...(await assemble(wave, samples, (chunk) => withoutChapters(wave, chunk), added)));
      // Whatever follows the last chunk, such as an ID3v1 tag.
      await append({ start: endOf(wave.chunks.at(-1)!), end: file.size });
    },
  };
};
