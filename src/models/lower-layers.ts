// Fetches the part of a transformer's weights that a stage reads, by ranges, as a safetensors file of its own.
import { createWriteStream } from 'node:fs';
import { stat, writeFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { withFile } from '../files/file-error.ts';
import type { DownloadOptions } from '../net/download.ts';
import { StatusError } from '../net/faults.ts';
import { request } from '../net/http.ts';
import { withRetries } from '../net/retry.ts';
import { dataStart, decodeHeader, encodeHeader, LENGTH_BYTES, type TensorEntry } from './safetensors-header.ts';

/** A smaller tensor comes along, as skipping it would cost another request. */
const WORTH_SKIPPING_BYTES = 2 ** 18;

/** From a first byte to just past the last. */
type Range = [start: number, end: number];

const lengthOf = ([start, end]: Range): number => end - start;

/** The new file's header, and the ranges of the whole file that follow it, given the whole file's header. */
export function planLowerLayers(opening: Buffer, layers: number): { header: Buffer; ranges: Range[] } {
  const isRead = (name: string): boolean =>
    name.includes('embeddings.') || Number(/\.layer\.(\d+)\./.exec(name)?.[1]) < layers;
  const kept = Object.entries(decodeHeader(opening).entries).filter(
    ([name, entry]) => isRead(name) || lengthOf(entry.data_offsets) < WORTH_SKIPPING_BYTES,
  );
  const inFileOrder = (left: TensorEntry, right: TensorEntry): number =>
    left.data_offsets[0] - right.data_offsets[0];
  const ranges: Range[] = [];
  let offset = 0;
  for (const entry of kept.map(([, entry]) => entry).sort(inFileOrder)) {
    const [start, end] = entry.data_offsets.map((place) => dataStart(opening) + place) as Range;
    if (ranges.at(-1)?.[1] === start) ranges.at(-1)![1] = end;
    else ranges.push([start, end]);
    entry.data_offsets = [offset, offset + end - start];
    offset += end - start;
  }
  return { header: encodeHeader({ entries: Object.fromEntries(kept), metadata: {} }), ranges };
}

/** Nothing if the server would send the whole file instead. */
async function requestRange(
  url: string,
  [start, end]: Range,
  options: DownloadOptions,
): Promise<IncomingMessage | undefined> {
  const headers = { 'accept-encoding': 'identity', range: `bytes=${start}-${end - 1}` };
  const response = await request(url, { ...options, headers });
  const { statusCode = 0 } = response;
  if (statusCode === 206 && response.headers['content-range']?.startsWith(`bytes ${start}-${end - 1}/`))
    return response;
  response.destroy();
  if (statusCode >= 400) throw new StatusError(statusCode, response.headers);
  return undefined;
}

async function fetchOpening(url: string, options: DownloadOptions): Promise<Buffer | undefined> {
  const length = await requestRange(url, [0, LENGTH_BYTES], options);
  const opening = length && (await requestRange(url, [0, dataStart(await buffer(length))], options));
  return opening && buffer(opening);
}

/**
 * Downloads the embeddings and the first `layers` layers to `path`, going on from whatever is there. Returns
 * false, having written nothing, if the server serves no ranges.
 */
export async function downloadLowerLayers(
  url: string,
  path: string,
  layers: number,
  options: DownloadOptions,
): Promise<boolean> {
  const opening = await withRetries(url, options, () => fetchOpening(url, options));
  if (!opening) return false;
  const { header, ranges } = planLowerLayers(opening, layers);
  const total = ranges.reduce((bytes, range) => bytes + lengthOf(range), header.length);
  const { name: subject, signal, onProgress } = options;

  let done = 0;
  async function* counted(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      done += chunk.length;
      onProgress?.({ stage: 'download', subject, done, total });
      yield chunk;
    }
  }
  const fetchRest = async (): Promise<void> => {
    done = (await stat(path).catch(() => undefined))?.size ?? 0;
    if (done < header.length) await withFile('write', path, () => writeFile(path, header));
    done = Math.max(done, header.length);
    let reached = header.length;
    for (const range of ranges) {
      reached += lengthOf(range);
      if (reached <= done) continue;
      const response = await requestRange(url, [range[1] - (reached - done), range[1]], options);
      if (!response) throw new Error('the server sent another part than was asked for');
      const file = createWriteStream(path, { flags: 'a' });
      await withFile('write', path, () => pipeline(response, counted, file, { signal }));
    }
  };
  await withRetries(url, options, fetchRest, () => done);
  return true;
}
