import { basename } from 'node:path';
import type { Task } from '../../core/task.ts';
import { stemOf } from '../../files/episodes.ts';
import { latin1, littleEndian } from '../bytes.ts';
import type { Cutter, Part } from '../container.ts';
import { writePieces } from '../draft.ts';
import type { Piece } from '../media-file.ts';
import { encodeChunk, MAX_SIZE, parseList } from './chunks.ts';
import { OWN_LIST } from './cue-points.ts';
import { assemble, bodyOf, checkWhole, copyOf, type WaveFile } from './wave-file.ts';

/** Chunks that would be untrue of a part: markers, loops, peaks, a checksum, and the whole episode's tags. */
const OF_THE_WHOLE = [
  'cue ',
  'adtl',
  OWN_LIST,
  'r64m',
  'plst',
  'smpl',
  'levl',
  'PEAK',
  'MD5 ',
  'INFO',
  'id3 ',
  'ID3 ',
];
/** Where `bext` holds the time of the first sample, in samples since midnight. */
const TIME_REFERENCE_AT = 338;
/** iXML repeats that time in two places, as halves of 32 bits. */
const IXML_TIMES = [
  ['BWF_TIME_REFERENCE_LOW', 'BWF_TIME_REFERENCE_HIGH'],
  ['TIMESTAMP_SAMPLES_SINCE_MIDNIGHT_LO', 'TIMESTAMP_SAMPLES_SINCE_MIDNIGHT_HI'],
];

function laterIxml(xml: string, samples: number): string {
  return IXML_TIMES.reduce((text, names) => {
    const [low, high] = names.map((name) => new RegExp(`(?<=<${name}>\\s*)\\d+`)) as [RegExp, RegExp];
    const time = Number(low.exec(text)?.[0]) + Number(high.exec(text)?.[0] ?? 0) * 2 ** 32 + samples;
    if (Number.isNaN(time)) return text;
    return text.replace(low, String(time % 2 ** 32)).replace(high, String(Math.floor(time / 2 ** 32)));
  }, xml);
}

/** A chunk as it is true of the `count` samples from `first` on. */
async function forPart(
  wave: WaveFile,
  chunk: WaveFile['chunks'][number],
  first: number,
  count: number,
): Promise<Piece[]> {
  if (OF_THE_WHOLE.includes(chunk.name)) return [];
  if (chunk.id === 'fact') return [encodeChunk('fact', littleEndian([Math.min(count, MAX_SIZE)]))];
  if (chunk.id === 'iXML') {
    return [encodeChunk('iXML', latin1(laterIxml((await bodyOf(wave, chunk)).toString('latin1'), first)))];
  }
  if (chunk.id !== 'bext') return copyOf(chunk);
  const body = await bodyOf(wave, chunk);
  body.writeBigUInt64LE(body.readBigUInt64LE(TIME_REFERENCE_AT) + BigInt(first), TIME_REFERENCE_AT);
  return [encodeChunk('bext', body)];
}

/** The episode's tags, with the part's title and number, and the episode's title as the album. */
async function tagsOf(wave: WaveFile, { title, number, count }: Part): Promise<Buffer> {
  const list = wave.chunks.find(({ name }) => name === 'INFO');
  const tags = new Map(list && parseList(await bodyOf(wave, list)).map(({ id, body }) => [id, body]));
  const text = (value: string): Buffer => Buffer.from(`${value}\0`);
  tags.set('IPRD', tags.get('INAM') ?? tags.get('IPRD') ?? text(basename(stemOf(wave.file.path))));
  tags
    .set('INAM', text(title))
    .set('ITRK', text(`${number}/${count}`))
    .delete('IPRT');
  return encodeChunk('LIST', latin1('INFO'), ...[...tags].map(([id, body]) => encodeChunk(id, body)));
}

/** Cuts at the sample, and keeps what a broadcast file says about itself. */
export function waveCutter(wave: WaveFile, task: Task): Cutter {
  const { file, data, sampleRate, bytesPerSecond, blockBytes } = wave;
  checkWhole(wave);
  if (!bytesPerSecond) throw file.damaged('it states no bitrate');
  const bytesAt = (time: number): number =>
    Math.min(data.size, Math.round((time * bytesPerSecond) / blockBytes) * blockBytes);
  const samplesIn = (bytes: number): number => Math.round((bytes / bytesPerSecond) * sampleRate);
  return {
    extension: '.wav',
    duration: data.size / bytesPerSecond,
    async cut(part, path) {
      const [from, to] = [bytesAt(part.start), bytesAt(part.end)];
      const pieces = await assemble(
        wave,
        { start: data.start + from, end: data.start + to },
        (chunk) => forPart(wave, chunk, samplesIn(from), samplesIn(to - from)),
        [await tagsOf(wave, part)],
      );
      await writePieces(path, file, (append) => append(...pieces), task);
    },
  };
}
