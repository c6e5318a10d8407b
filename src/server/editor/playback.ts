import { EventEmitter, once } from 'node:events';
import type { FileHandle } from 'node:fs/promises';
import { decodeAudio } from '../../audio/decode.ts';
import { toPcm, wavHeader } from '../../audio/wav.ts';
import { clamp } from '../../core/statistics.ts';
import { type CacheParts, defaultCacheFolder } from '../../files/cache-folder.ts';
import { withFile } from '../../files/file-error.ts';
import { openCopy } from './playback-copies.ts';
import type { Peaks } from './schemas.ts';

const SAMPLE_RATE = 24_000;
const LEVELS_PER_SECOND = 25;
const SAMPLES_PER_LEVEL = SAMPLE_RATE / LEVELS_PER_SECOND;
const HEADER_BYTES = 44;
const READ_BYTES = 1 << 18;

/** The size of a WAV file of `duration` seconds. The format ends at 4 GB, which is 24 hours here. */
export function wavSize(duration: number): number {
  return Math.min(HEADER_BYTES + 2 * Math.round(duration * SAMPLE_RATE), 2 ** 32 - 2);
}

/**
 * An episode's audio as the models heard it, served as WAV. Browsers seek in a VBR MP3 by guessing, and
 * miss by seconds; in plain samples every seek is exact. It can be read while it is still being decoded.
 * Its file holds the 16-bit samples, then a byte for each level.
 */
export class Playback {
  readonly #stop = new AbortController();
  readonly #events = new EventEmitter<{ grown: [] }>().setMaxListeners(0);
  readonly #decoded: Promise<void>;
  #levels: number[] = [];
  #file?: FileHandle;
  #written = 0;
  #complete = false;
  #error?: unknown;

  /** The copy is kept in `cache` for later servers, if one is given. */
  constructor(media: string, cache?: CacheParts) {
    this.#decoded = openCopy(media, cache, {
      read: (file) => this.#adopt(file),
      write: (file) => this.#decode(media, file),
    }).catch((error) => {
      // A copy that couldn't be kept still plays.
      if (!this.#complete) this.#finish(error);
    });
  }

  /** The loudness of what has been decoded so far. */
  peaks(): Peaks {
    if (this.#error) throw this.#error;
    const levels = Buffer.from(this.#levels).toString('base64');
    return { perSecond: LEVELS_PER_SECOND, levels, complete: this.#complete };
  }

  /** The bytes from `start` up to `end` of a WAV file of `size` bytes. It waits for those not yet decoded. */
  async *read(size: number, start: number, end: number): AsyncGenerator<Buffer> {
    if (start < HEADER_BYTES) yield wavHeader(size - HEADER_BYTES, SAMPLE_RATE).subarray(start, end);
    for (let at = Math.max(start, HEADER_BYTES); at < end; at += READ_BYTES) {
      const block = Buffer.alloc(Math.min(READ_BYTES, end - at));
      const position = at - HEADER_BYTES;
      while (!this.#complete && this.#written < position + block.length) await once(this.#events, 'grown');
      if (this.#error || this.#stop.signal.aborted) return;
      await this.#file!.read(block, 0, clamp(this.#written - position, 0, block.length), position);
      yield block;
    }
  }

  async dispose(): Promise<void> {
    this.#stop.abort();
    await this.#decoded;
    await this.#file?.close();
  }

  #finish(error?: unknown): void {
    this.#error = error;
    this.#complete = true;
    this.#events.emit('grown');
  }

  async #adopt(file: FileHandle): Promise<void> {
    this.#file = file;
    const { size } = await file.stat();
    const levels = Buffer.alloc(Math.floor(size / (2 * SAMPLES_PER_LEVEL + 1)));
    this.#written = size - levels.length;
    await file.read(levels, 0, levels.length, this.#written);
    this.#levels = [...levels];
    this.#finish();
  }

  async #decode(media: string, file: FileHandle): Promise<void> {
    this.#file = file;
    let energy = 0;
    let count = 0;
    for await (const samples of decodeAudio(media, { sampleRate: SAMPLE_RATE, signal: this.#stop.signal })) {
      const block = toPcm(samples);
      for (let index = 0; index < samples.length; index++) {
        energy += Math.min(samples[index]! ** 2, 1);
        if (++count < SAMPLES_PER_LEVEL) continue;
        // The square root of the RMS, so that a byte still resolves a quiet recording.
        this.#levels.push(Math.round(255 * (energy / count) ** 0.25));
        energy = count = 0;
      }
      await withFile('write', defaultCacheFolder(), () => file.writeFile(block));
      this.#written += block.byteLength;
      this.#events.emit('grown');
    }
    this.#finish();
    await file.writeFile(Buffer.from(this.#levels));
  }
}
