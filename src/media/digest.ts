import { createHash } from 'node:crypto';
import { SegueError } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import { digest, digestFile } from '../files/digest.ts';
import { MediaFile } from './media-file.ts';
import { openContainer } from './read.ts';

async function digestSound(file: MediaFile, { signal }: Task): Promise<string | undefined> {
  const sound = (await openContainer(file))?.sound();
  if (!sound) return undefined;
  const hash = createHash('sha256');
  for (const piece of sound) {
    if (Buffer.isBuffer(piece)) hash.update(piece);
    else {
      await file.scan(piece, (block) => {
        signal?.throwIfAborted();
        hash.update(block);
        return block.length;
      });
    }
  }
  return digest([hash.digest()]);
}

/** A name for a file's sound, which stays the same when chapters are embedded or tags are edited. */
export async function digestAudio(path: string, task: Task): Promise<string> {
  const sound = await MediaFile.use(path, (file) => digestSound(file, task)).catch((error) => {
    // A decoder may still make something of a file whose tags are damaged.
    if (error instanceof SegueError && error.code !== 'file') return undefined;
    throw error;
  });
  return sound ?? digestFile(path, task);
}
