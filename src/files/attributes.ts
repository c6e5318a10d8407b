import { type FileHandle, open } from 'node:fs/promises';
import { systemCode } from './file-error.ts';

/** A disk that has no such attributes, or one that only the system may read or set. */
const NOT_OURS = ['ENOTSUP', 'ENOSYS', 'EPERM', 'EACCES', 'EINVAL'];

function unlessNotOurs(error: unknown): undefined {
  if (!NOT_OURS.includes(systemCode(error) ?? '')) throw error;
}

/** Copies a file's extended attributes: Finder's tags and comments, Linux's access lists, NTFS's streams. */
export async function copyAttributes(from: string, to: FileHandle): Promise<void> {
  const { getAttr, listAttrs, setAttr } = await import('fs-native-extensions');
  const source = await open(from).catch(unlessNotOurs);
  if (!source) return;
  try {
    // Windows gives no telling code for a disk without streams.
    for (const name of await listAttrs(source.fd).catch(() => [])) {
      const value = await getAttr(source.fd, name).catch(unlessNotOurs);
      if (value) await setAttr(to.fd, name, value).catch(unlessNotOurs);
    }
  } finally {
    await source.close();
  }
}
