import { type FileHandle, open, stat } from 'node:fs/promises';
import { SegueError } from '../core/errors.ts';
import { withFile } from '../files/file-error.ts';

/** The most that is held in memory at once: a whole tag, or an MP4's index. */
export const MAX_HEADER_BYTES = 2 ** 28;
const BLOCK_BYTES = 2 ** 22;

/** Bytes of a file, from `start` up to `end`. */
export interface Range {
  start: number;
  end: number;
}

/** Part of a file being written: new bytes, or a range of the old file. */
export type Piece = Buffer | Range;

/** A media file that is open for reading at any position. */
export class MediaFile {
  readonly path: string;
  readonly size: number;
  readonly #handle: FileHandle;

  private constructor(path: string, size: number, handle: FileHandle) {
    this.path = path;
    this.size = size;
    this.#handle = handle;
  }

  /** Opens the file for as long as `work` takes. */
  static async use<Result>(path: string, work: (file: MediaFile) => Promise<Result>): Promise<Result> {
    // Opening a pipe would wait for a writer, and containers need to seek.
    if (!(await withFile('read', path, () => stat(path))).isFile())
      throw new SegueError('input', `${path} is a folder, pipe or device; name a media file.`);
    const handle = await withFile('read', path, () => open(path));
    const file = new MediaFile(path, (await handle.stat()).size, handle);
    try {
      return await work(file);
    } catch (error) {
      // Buffer checks the bounds of every field, so the parsers don't each have to.
      if (error instanceof RangeError) throw file.damaged('a header is cut short', error);
      throw error;
    } finally {
      await handle.close();
    }
  }

  /** `problem` goes on from the file's name, and gives the next step. */
  refusal(problem: string, cause?: unknown): SegueError {
    return new SegueError('input', `${this.path} ${problem}.`, { cause });
  }

  damaged(reason: string, cause?: unknown): SegueError {
    return this.refusal(`is damaged: ${reason}; export or download it again`, cause);
  }

  /** Up to `length` bytes: fewer at the end of the file. */
  peek(start: number, length: number): Promise<Buffer> {
    return this.#fill(Buffer.allocUnsafeSlow(Math.max(0, Math.min(length, this.size - start))), start);
  }

  /** As `peek`, with a character for each byte. */
  async text(start: number, length: number): Promise<string> {
    return (await this.peek(start, length)).toString('latin1');
  }

  /** Exactly `length` bytes. */
  async read(start: number, length: number): Promise<Buffer> {
    if (start + length > this.size) throw this.damaged('it ends too soon');
    if (length > MAX_HEADER_BYTES) {
      const limit = `${MAX_HEADER_BYTES / 2 ** 20} MB`;
      throw new SegueError('limit', `The tags of ${this.path} are over ${limit}; remove large pictures.`);
    }
    return this.peek(start, length);
  }

  /**
   * Reads a range in large blocks. `consume` says how many bytes of a block it has dealt with, and the next
   * block starts there; 0 ends the scan. Blocks share memory. Returns where the scan ended.
   */
  async scan({ start, end }: Range, consume: (block: Buffer) => number | Promise<number>): Promise<number> {
    const memory = Buffer.allocUnsafe(Math.max(0, Math.min(BLOCK_BYTES, end - start)));
    let position = start;
    while (position < end) {
      const used = await consume(await this.#fill(memory.subarray(0, end - position), position));
      if (used === 0) break;
      position += used;
    }
    return position;
  }

  /** Hands a range to `write` in large blocks, and reads each one while the last is being written. */
  async copy({ start, end }: Range, write: (block: Buffer) => Promise<void>): Promise<void> {
    const memories: Buffer[] = [];
    let writing = Promise.resolve();
    for (let position = start, turn = 0; position < end; position += BLOCK_BYTES, turn ^= 1) {
      const length = Math.min(BLOCK_BYTES, end - position);
      const memory = memories[turn] ?? Buffer.allocUnsafe(length);
      memories[turn] = memory;
      const [block] = await Promise.all([this.#fill(memory.subarray(0, length), position), writing]);
      writing = write(block);
    }
    await writing;
  }

  async #fill(buffer: Buffer, start: number): Promise<Buffer> {
    for (let filled = 0; filled < buffer.length; ) {
      const read = () => this.#handle.read(buffer, filled, buffer.length - filled, start + filled);
      const { bytesRead } = await withFile('read', this.path, read);
      if (bytesRead === 0) throw this.damaged('it shrank while it was being read');
      filled += bytesRead;
    }
    return buffer;
  }
}
