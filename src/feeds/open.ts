import type { Task } from '../core/task.ts';
import { readText } from '../files/text.ts';
import { Downloads } from '../jobs/web/downloads.ts';
import type { AddressGuard } from '../net/address-guard.ts';
import { withoutPassword } from '../net/url.ts';
import { type Feed, parseFeed } from './feed.ts';

/** A feed that came from a public address may lead only to public addresses; `guard` knows whether it did. */
export async function fetchFeed(url: string, guard: AddressGuard, task: Task): Promise<Feed> {
  const downloads = new Downloads(task);
  try {
    const name = withoutPassword(url);
    const text = await readText(await downloads.fetch(url, 'text', guard), task, name);
    return parseFeed(text, { name, url, publicOnly: guard.publicOnly });
  } finally {
    await downloads.dispose();
  }
}

export async function readFeed(path: string, publicOnly: boolean): Promise<Feed> {
  return parseFeed(await readText(path), { name: path, publicOnly });
}
