import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { type FileHandle, mkdir, open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { decodeAudio } from '../audio/decode.ts';
import { clamp } from '../core/statistics.ts';
import { defaultCacheFolder } from '../files/cache-folder.ts';
import { withFile } from '../files/file-error.ts';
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

function wavHeader(size: number): Buffer {
  const header = Buffer.from('RIFF....WAVEfmt ....................data....');
  header.writeUInt32LE(size - 8, 4);
  header.writeUInt32LE(16, 16);
  header.writeUInt16LE(1, 20); // PCM
  header.writeUInt16LE(1, 22); // mono
  header.writeUInt32LE(SAMPLE_RATE, 24);
  header.writeUInt32LE(SAMPLE_RATE * 2, 28);
  header.writeUInt16LE(2, 32);
  header.writeUInt16LE(16, 34);
  header.writeUInt32LE(size - HEADER_BYTES, 40);
  return header;
}

/** A file with no name, which the system reclaims even when the server is killed. */
function openScratchFile(): Promise<FileHandle> {
  const path = join(defaultCacheFolder(), `playback-${randomUUID()}`);
  return withFile('write', path, async () => {
    await mkdir(defaultCacheFolder(), { recursive: true });
    const file = await open(path, 'wx+');
    await rm(path);
    return file;
  });
}

/**
 * An episode's audio as the models heard it, served as WAV. Browsers seek in a VBR MP3 by guessing, and
 * miss by seconds; in plain samples every seek is exact. It can be read while it is still being decoded.
 */
export class Playback {
  readonly #stop = new AbortController();
  readonly #events = new EventEmitter<{ grown: [] }>().setMaxListeners(0);
  readonly #levels: number[] = [];
  readonly #decoded: Promise<void>;
  #file?: FileHandle;
  #written = 0;
  #complete = false;
  #error?: unknown;

  constructor(media: string) {
    this.#decoded = this.#decode(media)
      .catch((error) => {
        this.#error = error;
      })
      .finally(() => {
        this.#complete = true;
        this.#events.emit('grown');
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
    if (start < HEADER_BYTES) yield wavHeader(size).subarray(start, end);
    for (let at = Math.max(start, HEADER_BYTES); at < end; at += READ_BYTES) {
      const block = Buffer.alloc(Math.min(READ_BYTES, end - at));
      const position = at - HEADER_BYTES;
      while (!this.#complete && this.#written < position + block.length) await once(this.#events, 'grown');
      if (this.#error || this.#stop.signal.aborted) return;
      await this.#file!.read(block, 0, block.length, position);
      yield block;
    }
  }

  async dispose(): Promise<void> {
    this.#stop.abort();
    await this.#decoded;
    await this.#file?.close();
  }

  async #decode(media: string): Promise<void> {
    const file = await openScratchFile();
    this.#file = file;
    let energy = 0;
    let count = 0;
    for await (const samples of decodeAudio(media, { sampleRate: SAMPLE_RATE, signal: this.#stop.signal })) {
      const block = new Int16Array(samples.length);
      for (let index = 0; index < samples.length; index++) {
        const sample = clamp(samples[index]!, -1, 1);
        block[index] = sample * 32_767;
        energy += sample * sample;
        if (++count < SAMPLES_PER_LEVEL) continue;
        // The square root of the RMS, so that a byte still resolves a quiet recording.
        this.#levels.push(Math.round(255 * (energy / count) ** 0.25));
        energy = count = 0;
      }
      await withFile('write', defaultCacheFolder(), () => file.writeFile(Buffer.from(block.buffer)));
      this.#written += block.byteLength;
      this.#events.emit('grown');
    }
  }
}
