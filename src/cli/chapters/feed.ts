import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readChapters } from '../../chapters/files.ts';
import { messageOf, SegueError } from '../../core/errors.ts';
import { type Addition, addChapters } from '../../feeds/copy.ts';
import type { Feed, FeedItem } from '../../feeds/feed.ts';
import { stemsIn } from '../../feeds/names.ts';
import { fetchFeed, readFeed } from '../../feeds/open.ts';
import { claimResult, writeResult } from '../../jobs/receipts.ts';
import { AddressGuard } from '../../net/address-guard.ts';
import { withoutPassword } from '../../net/url.ts';
import { interruption, printNote, terminalTask } from '../terminal.ts';
import { type BatchFlags, isWebAddress } from './flags.ts';
import { Planner } from './planner.ts';
import { runMany } from './run-many.ts';

export interface FeedFlags extends BatchFlags {
  outDir: string;
  latest: number;
  all?: boolean;
  baseUrl?: string;
  forTraining?: boolean;
  allowPrivate?: boolean;
}

type StemOf = (item: FeedItem) => string;

function reportFailure(error: unknown): void {
  interruption.signal.throwIfAborted();
  printNote(messageOf(error));
  process.exitCode = 1;
}

async function saveTrainingFolder(
  items: FeedItem[],
  stemOf: StemOf,
  { outDir, force }: FeedFlags,
): Promise<void> {
  const { saveForTraining } = await import('../../feeds/training.ts');
  let saved = 0;
  for (const item of items) {
    const saving = saveForTraining(item.episode, join(outDir, stemOf(item)), { ...terminalTask, force });
    if (await saving.catch(reportFailure)) saved++;
  }
  printNote(`${saved} of ${items.length} episodes have their publisher's chapters, and are in ${outDir}.`);
}

/** The address of the folder that the chapter files will be served from; empty if nothing tells. */
function baseFor(feed: Feed, { baseUrl }: FeedFlags): string {
  if (baseUrl) return baseUrl.replace(/\/?$/, '/');
  return feed.url && isWebAddress(feed.url) && URL.canParse(feed.url)
    ? withoutPassword(new URL('.', feed.url).href)
    : '';
}

/** Links every chapter file in the folder, whichever run made it and whoever has edited it since. */
async function writeCopy(feed: Feed, stemOf: StemOf, path: string, flags: FeedFlags): Promise<void> {
  const base = baseFor(feed, flags);
  const additions: Addition[] = [];
  for (const item of feed.items) {
    const name = `${stemOf(item)}.chapters.json`;
    const file = join(flags.outDir, name);
    const list = existsSync(file) && (await readChapters(file).catch(reportFailure));
    if (list) additions.push({ item, list, url: base && base + name });
  }
  await writeResult(path, addChapters(feed, additions), { fingerprint: base, force: flags.force });
  const links = base
    ? `expects the chapter files at ${base}${flags.baseUrl ? '' : '; --base-url changes that'}`
    : 'holds the chapters themselves; give --base-url to have it link to their files too';
  printNote(`Wrote ${path}. It ${links}.`);
}

export async function runFeed(source: string, flags: FeedFlags): Promise<void> {
  const { outDir, allowPrivate, force } = flags;
  const copyPath = join(outDir, 'feed.xml');
  const planner = new Planner(flags);
  const { format: _, ...choices } = await planner.plan(outDir);
  if (!flags.forTraining) await claimResult(copyPath, force);

  const feed = isWebAddress(source)
    ? await fetchFeed(source, new AddressGuard(), terminalTask)
    : await readFeed(source, !allowPrivate);
  if (feed.items.length === 0) {
    throw new SegueError(
      'input',
      `${withoutPassword(source)} has no episode with audio or video; check that it is a podcast's feed.`,
    );
  }
  const stemOf = await stemsIn(outDir);
  const distinct = [...new Map(feed.items.map((item) => [item.id, item])).values()];
  const items = flags.all ? distinct : distinct.slice(0, flags.latest);
  if (items.length < distinct.length)
    printNote(`Taking the newest ${items.length} of ${distinct.length} episodes; --all takes the rest.`);
  if (flags.forTraining) return saveTrainingFolder(items, stemOf, flags);

  const jobs = items.map((item) => ({
    ...choices,
    input: item.episode,
    output: { path: planner.path(join(outDir, `${stemOf(item)}.chapters.json`)), format: 'json' },
    repeatable: true,
  }));
  await runMany(jobs, flags);
  await writeCopy(feed, stemOf, copyPath, flags);
}
