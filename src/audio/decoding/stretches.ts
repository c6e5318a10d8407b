// Decodes MPEG audio on several threads, to the very samples that one gives.
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { Worker } from 'node:worker_threads';
import { recount } from '../../media/mp3/frames.ts';
import type { Decoded } from './decoders.ts';
import type { Run } from './source.ts';

/** Part of a stream, for a new decoder. The `leadIn` gives it the state that the earlier frames would. */
export interface Stretch {
  leadIn: Uint8Array;
  runs: Uint8Array[];
}

const RUNS_IN_STRETCH = 8;
/** A frame's data may begin up to 511 bytes before it, and its sound overlaps that of the frame before. */
const LEAD_IN_FRAMES = 32;
/** The decoder's filter bank rotates, and rounds alike only after this many frames. */
const CYCLE = 8;

/** What a lead-in is made from: the frames of one format so far. */
class History {
  #first: Uint8Array | undefined;
  #skipped = 0;
  readonly #latest: Uint8Array[] = [];

  add(frames: Uint8Array[]): void {
    this.#latest.push(...frames);
    this.#first ??= this.#latest.shift();
    const spare = Math.max(0, this.#latest.length - LEAD_IN_FRAMES);
    this.#skipped += this.#latest.splice(0, spare - (spare % CYCLE)).length;
  }

  /** The first frame may say where the encoder's padding begins, so every decoder gets that one. */
  get leadIn(): Uint8Array {
    return Buffer.concat(this.#first ? [recount(this.#first, this.#skipped), ...this.#latest] : []);
  }
}

async function* stretchesOf(runs: AsyncIterable<Run>): AsyncGenerator<Stretch> {
  let format: Run['codec'] | undefined;
  let history = new History();
  let stretch: Stretch | undefined;
  for await (const { codec, packets } of runs) {
    if (packets.length === 0) continue;
    if (stretch && (codec !== format || stretch.runs.length === RUNS_IN_STRETCH)) {
      yield stretch;
      stretch = undefined;
    }
    if (codec !== format) [format, history] = [codec, new History()];
    stretch ??= { leadIn: history.leadIn, runs: [] };
    stretch.runs.push(Buffer.concat(packets));
    history.add(packets);
  }
  if (stretch) yield stretch;
}

/** The sound of each run, in order. */
export async function* decodeInStretches(runs: AsyncIterable<Run>, threads: number): AsyncGenerator<Decoded> {
  const idle: Worker[] = [];
  const decode = async (stretch: Stretch): Promise<Decoded[]> => {
    const helper = idle.pop() ?? new Worker(new URL('./stretch-worker.js', import.meta.url));
    helper.postMessage(stretch);
    const [decoded] = await once(helper, 'message');
    idle.push(helper);
    return decoded;
  };
  // The helpers end with the decoding thread, which started them.
  for await (const decoded of Readable.from(stretchesOf(runs), { highWaterMark: 1 }).map(decode, {
    concurrency: threads,
  }))
    yield* decoded;
}
