import { readFile } from 'node:fs/promises';
import { SegueError } from '../core/errors.ts';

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
  ENAMETOOLONG: 'the name is too long; choose a shorter one',
};

export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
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
    const cause = CAUSES[systemCode(error) ?? ''];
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
