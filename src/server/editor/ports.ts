import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFileAtomic } from '../../files/atomic.ts';
import { defaultCacheFolder } from '../../files/cache-folder.ts';
import { digest } from '../../files/digest.ts';

// An open page can reach only the port that it came from, so an editor that had to take an unusual port
// returns to it. `command` stands for what that editor was started on.

function notePath(command: string): string {
  return join(defaultCacheFolder(), 'ports', digest([command]));
}

/** The port that was last noted for `command`, if any. */
export async function notedPorts(command: string): Promise<number[]> {
  const port = Number(await readFile(notePath(command), 'utf8').catch(() => ''));
  return port > 0 ? [port] : [];
}

export async function notePort(command: string, port: number): Promise<void> {
  // The editor works without the note.
  await writeFileAtomic(notePath(command), String(port)).catch(() => {});
}
