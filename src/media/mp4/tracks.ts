import { bigEndian, readBigEndian } from '../bytes.ts';
import type { Range } from '../media-file.ts';
import { type Box, bodyOf, box, childrenOf, edit, find } from './boxes.ts';

const SAMPLE_TABLE = 'mdia/minf/stbl';

/** A track's unit of data: for a chapter track, one title. */
export interface Sample extends Range {
  seconds: number;
}

/** Reads a movie header or a media header. Version 1 has 64-bit times. */
export function timingOf(header: Buffer): { timescale: number; duration: number } {
  const width = header.readUInt8(0) === 1 ? 8 : 4;
  return {
    timescale: header.readUInt32BE(4 + 2 * width),
    duration: readBigEndian(header, 8 + 2 * width, width),
  };
}

export function tracksOf(movie: Box): Box[] {
  return childrenOf(movie).filter(({ type }) => type === 'trak');
}

export function idOf(track: Box): number {
  const header = bodyOf(track, 'tkhd');
  return header.readUInt32BE(header[0] === 1 ? 20 : 12);
}

/** Such as `soun`, `vide` or `text`. */
export function kindOf(track: Box): string {
  return bodyOf(track, 'mdia/hdlr').toString('latin1', 8, 12);
}

export function nameOf(track: Box): string {
  return bodyOf(track, 'mdia/hdlr').toString('latin1', 24).split('\0')[0]!;
}

/** The tracks that hold this one's chapters: their titles, and perhaps their pictures. */
export function chapterIdsOf(track: Box): number[] {
  const ids = bodyOf(track, 'tref/chap');
  return Array.from({ length: ids.length >> 2 }, (_, index) => ids.readUInt32BE(index * 4));
}

/** Reads a table that follows a version and a count of rows, as one list. */
function tableOf(body: Buffer, columns: number, width: 4 | 8 = 4): number[] {
  const length = body.readUInt32BE(4) * columns;
  if (8 + length * width > body.length) throw new RangeError('A table runs past its box.');
  return Array.from({ length }, (_, index) => readBigEndian(body, 8 + index * width, width));
}

/** Where in the file each run of a track's samples starts. */
export function chunkOffsetsOf(track: Box): number[] {
  const wide = find(track, `${SAMPLE_TABLE}/co64`);
  return wide ? tableOf(wide.body, 1, 8) : tableOf(bodyOf(track, `${SAMPLE_TABLE}/stco`), 1);
}

export function chunkOffsetBox(offsets: number[], wide: boolean): Box {
  return box(wide ? 'co64' : 'stco', bigEndian(4, [0, offsets.length]), bigEndian(wide ? 8 : 4, offsets));
}

/** The track with its chunks at new places. `wide` makes room for places past 4 GB. */
export function moveChunks(track: Box, move: (offset: number) => number, wide: boolean): Box {
  const offsets = chunkOffsetsOf(track).map(move);
  return edit(track, SAMPLE_TABLE.split('/'), (tables) =>
    tables.map((table) =>
      table.type === 'stco' || table.type === 'co64'
        ? chunkOffsetBox(offsets, wide || table.type === 'co64')
        : table,
    ),
  );
}

export function sampleCountOf(track: Box): number {
  return bodyOf(track, `${SAMPLE_TABLE}/stsz`).readUInt32BE(8);
}

/** Works out each sample's place and time from the run-length tables. */
export function samplesOf(track: Box): Sample[] {
  const sizes = bodyOf(track, `${SAMPLE_TABLE}/stsz`);
  const count = sampleCountOf(track);
  const { timescale } = timingOf(bodyOf(track, 'mdia/mdhd'));
  const lengths = tableOf(bodyOf(track, `${SAMPLE_TABLE}/stts`), 2);
  const times = [0];
  for (let row = 0; row < lengths.length; row += 2) {
    for (let n = 0; n < lengths[row]! && times.length < count; n++)
      times.push(times.at(-1)! + lengths[row + 1]!);
  }
  const runs = tableOf(bodyOf(track, `${SAMPLE_TABLE}/stsc`), 3);
  const samples: Sample[] = [];
  let row = 0;
  for (const [chunk, offset] of chunkOffsetsOf(track).entries()) {
    if (runs[row + 3] === chunk + 1) row += 3;
    for (let n = 0, start = offset; n < (runs[row + 1] ?? 0) && samples.length < count; n++) {
      const end = start + (sizes.readUInt32BE(4) || sizes.readUInt32BE(12 + 4 * samples.length));
      samples.push({ start, end, seconds: (times[samples.length] ?? times.at(-1)!) / (timescale || 1) });
      start = end;
    }
  }
  return samples;
}
