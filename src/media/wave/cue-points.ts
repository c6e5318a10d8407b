// A chapter is a point in the `cue ` chunk. What is said about each point stands in a `LIST` of the kind `adtl`.
import { checkCount } from '../../core/chapter-list.ts';
import { latin1, littleEndian } from '../bytes.ts';
import type { Embedded, EmbeddedChapter } from '../container.ts';
import { decodeOwnFields, encodeOwnFields } from '../own-fields.ts';
import { encodeChunk, parseList } from './chunks.ts';

const POINT_BYTES = 24;
/** A chunk of the same form as that list, for Segue's own fields and its mark. Other programs pass over it. */
export const OWN_LIST = 'sgue';
const [OWN_FIELDS, MARK] = ['json', 'mark'];

/** The bodies of the chunks that hold chapters. */
export interface CueChunks {
  points: Buffer;
  lists: Buffer[];
}

function textOf(bytes: Buffer): string {
  return bytes.toString().split('\0')[0]!;
}

export function readCuePoints({ points, lists }: CueChunks, sampleRate: number, name: string): Embedded {
  const count = points.readUInt32LE(0);
  checkCount(count, name);
  const chapters: Required<Pick<EmbeddedChapter, 'start' | 'title' | 'foreign'>>[] = [];
  const byId = new Map<number, (typeof chapters)[number]>();
  for (let at = 4; chapters.length < count; at += POINT_BYTES) {
    chapters.push({ start: points.readUInt32LE(at + 20) / sampleRate, title: '', foreign: [] });
    byId.set(points.readUInt32LE(at), chapters.at(-1)!);
  }
  let mark: string | undefined;
  for (const { id, body } of lists.flatMap(parseList)) {
    if (id === MARK) mark = textOf(body);
    const chapter = id !== MARK && body.length >= 4 && byId.get(body.readUInt32LE(0));
    if (!chapter) continue;
    if (id === 'labl') chapter.title = textOf(body.subarray(4));
    else if (id === OWN_FIELDS) Object.assign(chapter, decodeOwnFields(body.subarray(4)));
    else chapter.foreign.push({ id, body: body.subarray(4) });
  }
  return { chapters, mark };
}

export function writeCuePoints({ chapters, mark }: Embedded, sampleRate: number): Buffer[] {
  if (chapters.length === 0) return [];
  const item = (id: string, index: number, body: Buffer): Buffer =>
    encodeChunk(id, littleEndian([index + 1]), body);
  const points = chapters.flatMap(({ start }, index) => {
    const sample = Math.round(start * sampleRate);
    return [littleEndian([index + 1, sample]), latin1('data'), littleEndian([0, 0, sample])];
  });
  // ffmpeg reads no label that comes after an item of another kind.
  const labels = chapters.map(({ title }, index) => item('labl', index, Buffer.from(`${title}\0`)));
  const notes = chapters.flatMap(({ foreign = [] }, index) =>
    foreign.map(({ id, body }) => item(id, index, body)),
  );
  const own = chapters.flatMap((chapter, index) => {
    const fields = encodeOwnFields(chapter);
    return fields ? item(OWN_FIELDS, index, fields) : [];
  });
  if (mark) own.push(encodeChunk(MARK, latin1(mark)));
  return [
    encodeChunk('cue ', littleEndian([chapters.length]), Buffer.concat(points)),
    encodeChunk('LIST', latin1('adtl'), Buffer.concat([...labels, ...notes])),
    ...(own.length > 0 ? [encodeChunk(OWN_LIST, latin1('ver1'), Buffer.concat(own))] : []),
  ];
}
