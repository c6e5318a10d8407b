import { openSync, readSync, statSync } from 'node:fs';
import { SegueError } from '../../core/errors.ts';

const CHUNK_BYTES = 2 ** 16;

/** The one file that a decoding thread reads. Node closes it when the thread ends. */
export class AudioFile {
  readonly path: string;
  readonly size: number;
  readonly #descriptor: number;

  constructor(path: string) {
    this.path = path;
    const stats = statSync(path);
    // Opening a pipe would wait for a writer, and containers need to seek.
    if (!stats.isFile()) throw this.error('is a folder, pipe or device; name an audio file');
    if (stats.size === 0) throw this.error('is empty; download or export it again');
    this.size = stats.size;
    this.#descriptor = openSync(path, 'r');
  }

  /** Fewer than `length` bytes at the file's end. */
  read(start: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafeSlow(Math.max(0, Math.min(length, this.size - start)));
    return bytes.subarray(0, readSync(this.#descriptor, bytes, 0, bytes.length, start));
  }

  text(start: number, length: number): string {
    return this.read(start, length).toString('latin1');
  }

  /** The bytes from `start` up to `end`, in pieces that are a whole number of `unit` bytes long. */
  *chunks(start: number, end: number, unit = 1): Generator<Buffer> {
    const step = Math.ceil(CHUNK_BYTES / unit) * unit;
    for (let at = start; at < end; at += step) yield this.read(at, Math.min(step, end - at));
  }

  /** `problem` goes on from the file's name, and gives the next step. */
  error(problem: string): SegueError {
    return new SegueError('input', `${this.path} ${problem}.`);
  }

  unsupported(codec: string): SegueError {
    return this.error(`holds ${codec} audio, which Segue can't decode; convert it to MP3, FLAC or WAV`);
  }
}
