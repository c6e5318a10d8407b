import { SegueError } from '../../core/errors.ts';
import { bigEndian } from '../bytes.ts';
import type { OpenContainer } from '../container.ts';
import type { MediaFile, Range } from '../media-file.ts';
import { findTags } from '../mp3/id3-tag.ts';
import { type CommentBlock, encodeComments, fitComments, parseComments, readComments } from './comments.ts';

const HEADER_BYTES = 4;
const LAST_BLOCK = 0x80;
const VORBIS_COMMENT = 4;
const MAX_BLOCK_BYTES = 2 ** 24 - 1;
const NO_COMMENTS: CommentBlock = { vendor: Buffer.from('Segue'), comments: [], rest: Buffer.alloc(0) };

/** A metadata block; the range is that of its body. */
type Block = Range & { type: number };

async function findBlocks(file: MediaFile, start: number): Promise<Block[]> {
  const blocks: Block[] = [];
  for (let offset = start, isLast = false; !isLast; offset = blocks.at(-1)!.end) {
    const header = await file.read(offset, HEADER_BYTES);
    const body = offset + HEADER_BYTES;
    const block = { type: header[0]! & ~LAST_BLOCK, start: body, end: body + header.readUIntBE(1, 3) };
    // Only the first block is of type 0, so a run of zeros is not read as a million empty blocks.
    if (block.end > file.size || (block.type === 0) !== (offset === start)) {
      throw file.damaged('its metadata is cut short');
    }
    blocks.push(block);
    isLast = header[0]! >= LAST_BLOCK;
  }
  return blocks;
}

/** FLAC, with chapters in its Vorbis comments. */
export const openFlac: OpenContainer = async (file) => {
  const start = (await findTags(file)).at(-1)?.end ?? 0;
  if ((await file.text(start, 4)) !== 'fLaC') return undefined;
  const blocks = await findBlocks(file, start + 4);
  const old = blocks.find(({ type }) => type === VORBIS_COMMENT);
  const comments = old ? parseComments(await file.read(old.start, old.end - old.start)) : NO_COMMENTS;

  return {
    name: 'FLAC',
    read: async () => readComments(comments, file.path),
    async duration() {
      const info = await file.read(blocks[0]!.start, 18);
      const sampleRate = info.readUIntBE(10, 3) >> 4;
      const samples = info.readUIntBE(13, 5) % 2 ** 36;
      return samples && sampleRate ? samples / sampleRate : undefined;
    },
    sound: () => [blocks[0]!, { start: blocks.at(-1)!.end, end: file.size }],
    fit: fitComments,
    async rewrite(embedded, append) {
      const body = encodeComments(comments, embedded);
      if (body.length > MAX_BLOCK_BYTES) {
        throw new SegueError(
          'limit',
          `The tags of ${file.path} would pass FLAC's 16 MB; shorten the titles.`,
        );
      }
      const fresh = { type: VORBIS_COMMENT, start: 0, end: body.length };
      const all = old ? blocks.with(blocks.indexOf(old), fresh) : blocks.toSpliced(1, 0, fresh);
      await append({ start: 0, end: start + 4 });
      for (const block of all) {
        const type = Buffer.of(block.type | (block === all.at(-1) ? LAST_BLOCK : 0));
        await append(type, bigEndian(3, [block.end - block.start]), block === fresh ? body : block);
      }
      await append({ start: blocks.at(-1)!.end, end: file.size });
    },
  };
};
