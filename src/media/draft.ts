import { type FileHandle, open } from 'node:fs/promises';
import type { Task } from '../core/task.ts';
import type { Append } from './container.ts';
import type { MediaFile } from './media-file.ts';

/** How much is written before the disk is asked to start on it. */
const FLUSH_BYTES = 2 ** 25;

/** One write may take only some of the bytes. */
export async function writeAll(file: FileHandle, bytes: Uint8Array, position: number): Promise<void> {
  for (let done = 0; done < bytes.length; ) {
    done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
  }
}

/** Writes the pieces that `produce` appends to `path`. Ranges are copied from `source`, a block at a time. */
export async function writePieces(
  path: string,
  source: MediaFile,
  produce: (append: Append) => Promise<void>,
  { signal }: Task,
): Promise<void> {
  const output = await open(path, 'w');
  // The disk works while the copy goes on, which leaves little for the last sync to wait for.
  let flush: Promise<void> = Promise.resolve();
  let isFlushing = false;
  let written = 0;
  let flushed = 0;
  const write = async (bytes: Buffer): Promise<void> => {
    signal?.throwIfAborted();
    await writeAll(output, bytes, written);
    written += bytes.length;
    if (written - flushed >= FLUSH_BYTES && !isFlushing) {
      [isFlushing, flushed] = [true, written];
      flush = output.datasync();
      // A failed flush stays the last one, and is reported below.
      flush.then(
        () => {
          isFlushing = false;
        },
        () => {},
      );
    }
  };
  try {
    await produce(async (...pieces) => {
      for (const piece of pieces) await (Buffer.isBuffer(piece) ? write(piece) : source.copy(piece, write));
    });
    await flush;
  } finally {
    await output.close();
  }
}
