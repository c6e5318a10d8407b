import { readFile, stat } from 'node:fs/promises';
import type { Task } from '../core/task.ts';
import { withFile } from '../files/file-error.ts';
import { checkTextSize } from '../files/text.ts';
import { withoutPassword } from '../jobs/job.ts';
import type { AddressGuard } from '../jobs/web/address-guard.ts';
import { Downloads } from '../jobs/web/downloads.ts';
import { type Feed, parseFeed } from './feed.ts';
import { decodeXml } from './xml.ts';

function readXml(path: string): Promise<string> {
  return withFile('read', path, async () => {
    checkTextSize((await stat(path)).size, path);
    return decodeXml(await readFile(path));
  });
}

/** A feed that came from a public address may lead only to public addresses; `guard` knows whether it did. */
export async function fetchFeed(url: string, guard: AddressGuard, task: Task): Promise<Feed> {
  const downloads = new Downloads(task);
  try {
    const text = await readXml(await downloads.fetch(url, 'text', guard));
    return parseFeed(text, { name: withoutPassword(url), url, publicOnly: guard.publicOnly });
  } finally {
    await downloads.dispose();
  }
}

export async function readFeed(path: string, publicOnly: boolean): Promise<Feed> {
  return parseFeed(await readXml(path), { name: path, publicOnly });
}
