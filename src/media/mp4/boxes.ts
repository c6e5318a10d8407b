import { sum } from '../../core/statistics.ts';
import { bigEndian, latin1, readBigEndian } from '../bytes.ts';
import type { MediaFile, Range } from '../media-file.ts';

export const MAX_32_BITS = 0xffffffff;

/** A box in memory. Bytes after the last box of a parent, such as QuickTime's terminator, have no type. */
export interface Box {
  type: string;
  /** The whole box, with its header. An index of many megabytes is edited and written without being copied. */
  pieces: Buffer[];
  readonly body: Buffer;
  /** Known for a box that has been edited. */
  children?: Box[];
}

/** A box at the top level of a file. */
export interface Place extends Range {
  type: string;
  bodyStart: number;
}

/** `room` is what a box of size 0 takes: all that is left. */
function parseHeader(
  bytes: Buffer,
  room: number,
): { type: string; headerBytes: number; size: number } | undefined {
  if (bytes.length < 8) return undefined;
  const short = bytes.readUInt32BE(0);
  const [headerBytes, size] = short === 1 ? [16, readBigEndian(bytes, 8, 8)] : [8, short || room];
  return size < headerBytes ? undefined : { type: bytes.toString('latin1', 4, 8), headerBytes, size };
}

/** The top-level boxes. The last may claim to reach past the end of the file. */
export async function findBoxes(file: MediaFile): Promise<Place[]> {
  const places: Place[] = [];
  for (let start = 0; start < file.size; start = places.at(-1)!.end) {
    const header = parseHeader(await file.peek(start, 16), file.size - start);
    if (!header) break;
    places.push({
      type: header.type,
      start,
      bodyStart: start + header.headerBytes,
      end: start + header.size,
    });
    // Fragments can number many thousands, and hold nothing that is needed here.
    if (header.type === 'moof') break;
  }
  return places;
}

export function parseBoxes(bytes: Buffer): Box[] {
  const boxes: Box[] = [];
  for (let rest = bytes; rest.length > 0; rest = rest.subarray(sizeOf(boxes.at(-1)!))) {
    const header = parseHeader(rest, rest.length);
    if (!header || header.size > rest.length) return [...boxes, { type: '', pieces: [rest], body: rest }];
    const { type, headerBytes, size } = header;
    boxes.push({ type, pieces: [rest.subarray(0, size)], body: rest.subarray(headerBytes, size) });
  }
  return boxes;
}

export function sizeOf({ pieces }: Box): number {
  return sum(pieces.map(({ length }) => length));
}

export function childrenOf(parent: Box): Box[] {
  return parent.children ?? parseBoxes(parent.body);
}

/** The first box down a path such as `mdia/minf`. */
export function find(parent: Box, path: string): Box | undefined {
  const step = (box: Box | undefined, type: string): Box | undefined =>
    box && childrenOf(box).find((child) => child.type === type);
  return path.split('/').reduce(step, parent);
}

/** The body of a box that has to be there. If it isn't, reading any field fails. */
export function bodyOf(parent: Box, path: string): Buffer {
  return find(parent, path)?.body ?? Buffer.alloc(0);
}

export function boxHeader(type: string, bodyBytes: number): Buffer {
  return bodyBytes + 8 > MAX_32_BITS
    ? Buffer.concat([bigEndian(4, [1]), latin1(type), bigEndian(8, [bodyBytes + 16])])
    : Buffer.concat([bigEndian(4, [bodyBytes + 8]), latin1(type)]);
}

export function box(type: string, ...parts: (Buffer | Box)[]): Box {
  const contents = parts.flatMap((part) => (Buffer.isBuffer(part) ? [part] : part.pieces));
  return {
    type,
    pieces: [boxHeader(type, sum(contents.map(({ length }) => length))), ...contents],
    get body(): Buffer {
      return Buffer.concat(contents);
    },
  };
}

/** `parent` with the children of the box down `path` changed. */
export function edit(parent: Box, path: string[], change: (children: Box[]) => Box[]): Box {
  const [next, ...rest] = path;
  const old = childrenOf(parent);
  const children = next
    ? old.map((child) => (child.type === next ? edit(child, rest, change) : child))
    : change(old);
  return Object.assign(box(parent.type, ...children), { children });
}

/** `children` with `child` in place of those of its type. A new one goes in front of the type `before`, or last. */
export function put(children: Box[], type: string, child: Box | undefined, before = ''): Box[] {
  const old = children.findIndex((other) => other.type === type);
  const others = children.filter((other) => other.type !== type);
  const index = old < 0 ? others.findIndex((other) => other.type === before) : old;
  return child ? others.toSpliced(index < 0 ? others.length : index, 0, child) : others;
}
