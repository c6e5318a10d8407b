import { readFile } from 'node:fs/promises';
import { messageOf, SegueError } from '../core/errors.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder; check the path',
  ENOTDIR: 'part of the path is not a folder; check the path',
  EEXIST: 'part of the path is a file, not a folder; check the path',
  EISDIR: 'it is a folder; name a file',
  EACCES: 'permission is denied; change its permissions or choose another place',
  EPERM: 'permission is denied; change its permissions or choose another place',
  EROFS: 'the disk is read-only; choose another place',
  ENOSPC: 'the disk is full; free some space and try again',
  EDQUOT: 'the disk quota is used up; free some space and try again',
  EFBIG: 'the file would be larger than this system allows; choose another place',
  EBUSY: 'another program is using it; close that program and try again',
  EIO: 'the disk reported a fault; check the disk or its connection',
  ESTALE: 'the network disk has lost track of it; mount the disk again',
  ELOOP: 'its symbolic links lead in a circle; check the path',
  ENAMETOOLONG: 'the name is too long; choose a shorter one',
};

export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Why the file system refused, without the next step. */
export function causeOf(error: unknown): string {
  const refusal = error instanceof SegueError ? error.cause : error;
  return CAUSES[systemCode(refusal) ?? '']?.split(';')[0] ?? messageOf(error);
}

/** Runs `work`, and turns a refusal by the file system into one sentence about `path`. */
export async function withFile<Result>(
  action: 'read' | 'write',
  path: string,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    // Windows says that permission is denied to replace a file that is open.
    const isHeld = process.platform === 'win32' && (error as NodeJS.ErrnoException)?.syscall === 'rename';
    const code = isHeld && systemCode(error) === 'EPERM' ? 'EBUSY' : (systemCode(error) ?? '');
    // Node lists a name in a legacy encoding with replacement characters, and then can't find it.
    const cause =
      code === 'ENOENT' && path.includes('\ufffd') ? 'its name is not UTF-8; rename it' : CAUSES[code];
    if (!cause) throw error;
    throw new SegueError('file', `Can't ${action} ${path}: ${cause}.`, { cause: error });
  }
}

/** A file's bytes, which are none if it is missing. */
export function readIfThere(path: string): Promise<Buffer> {
  return withFile('read', path, () =>
    readFile(path).catch((error) =>
      systemCode(error) === 'ENOENT' ? Buffer.alloc(0) : Promise.reject(error),
    ),
  );
}
