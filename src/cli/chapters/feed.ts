import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readChapters } from '../../chapters/files.ts';
import { formatChapters } from '../../chapters/formats.ts';
import type { ChapterList } from '../../core/chapter.ts';
import { messageOf, SegueError } from '../../core/errors.ts';
import { type Addition, addChapters } from '../../feeds/copy.ts';
import { type Feed, type FeedItem, newestFirst } from '../../feeds/feed.ts';
import { stemsIn } from '../../feeds/names.ts';
import { feedPages } from '../../feeds/open.ts';
import { withPictureFiles } from '../../feeds/pictures.ts';
import { claimResult, writeResult } from '../../jobs/receipts.ts';
import { RemoteSource } from '../../jobs/remote-source.ts';
import { paceOfEpisodes } from '../../jobs/show-pace.ts';
import { withoutPassword } from '../../net/url.ts';
import { interruption, printNote, printWarning, terminalTask } from '../terminal.ts';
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
  { outDir, force, encoding }: FeedFlags,
): Promise<void> {
  const { saveForTraining } = await import('../../feeds/training.ts');
  let saved = 0;
  for (const item of items) {
    const saving = saveForTraining(item.episode, join(outDir, stemOf(item)), {
      ...terminalTask,
      force,
      encoding,
    });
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

/** An item's chapters, with its pictures as files. A file that a person edited stays as it is. */
async function publishable(file: string, base: string): Promise<ChapterList> {
  const own = await claimResult(file).catch(() => undefined);
  const found = await readChapters(file);
  const list = await withPictureFiles(found, dirname(file), base);
  if (list !== found && own?.fingerprint) {
    await writeResult(file, formatChapters(list, 'json'), { fingerprint: own.fingerprint });
  }
  return list;
}

function copyName(page: number): string {
  return page === 0 ? 'feed.xml' : `feed-${page + 1}.xml`;
}

/** Links every chapter file in the folder, whichever run made it and whoever has edited it since. */
async function writeCopies(pages: Feed[], stemOf: StemOf, flags: FeedFlags): Promise<void> {
  const { outDir, force } = flags;
  const base = baseFor(pages[0]!, flags);
  for (const [index, page] of pages.entries()) {
    const additions: Addition[] = [];
    for (const item of page.items) {
      const name = `${stemOf(item)}.chapters.json`;
      const file = join(outDir, name);
      const list = existsSync(file) && (await publishable(file, base).catch(reportFailure));
      if (list) additions.push({ item, list, url: base && base + name });
    }
    const nextPage = index + 1 < pages.length ? base + copyName(index + 1) : undefined;
    await writeResult(join(outDir, copyName(index)), addChapters(page, additions, nextPage), {
      fingerprint: base,
      force,
    });
  }
  const links = base
    ? `expects the chapter files at ${base}${flags.baseUrl ? '' : '; --base-url changes that'}`
    : 'holds the chapters themselves; give --base-url to have it link to their files too';
  printNote(
    `Wrote ${join(outDir, copyName(0))}${pages.length > 1 ? `, the first of ${pages.length} pages` : ''}. It ${links}.`,
  );
}

function distinctItems(pages: Feed[]): FeedItem[] {
  return newestFirst([
    ...new Map(pages.flatMap(({ items }) => items).map((item) => [item.id, item])).values(),
  ]);
}

/** Reads as many pages as hold the episodes asked for, and those that have a copy to keep up to date. */
async function readPages(source: string, flags: FeedFlags): Promise<Feed[]> {
  const { all, latest, outDir, allowPrivate, encoding } = flags;
  const pages: Feed[] = [];
  const ids = new Set<string>();
  try {
    for await (const page of feedPages(source, { ...terminalTask, allowPrivate, encoding })) {
      // A host that ignores the page's number sends the same episodes again.
      if (pages.length > 0 && page.items.every(({ id }) => ids.has(id))) break;
      pages.push(page);
      for (const { id } of page.items) ids.add(id);
      if (!all && ids.size >= latest && !existsSync(join(outDir, copyName(pages.length)))) break;
    }
  } catch (error) {
    if (pages.length === 0) throw error;
    reportFailure(error);
  }
  return pages;
}

/** How finely the publisher cuts the episodes whose chapters the feed gives. No audio is downloaded for it. */
function paceOfFeed(items: FeedItem[], { encoding }: FeedFlags): Promise<number | undefined> {
  const chaptered = items.filter(({ episode: { published } }) => published?.url || published?.list);
  return paceOfEpisodes(
    chaptered.map(({ id, episode }) => [
      id,
      () => {
        const source = new RemoteSource(episode, { signal: interruption.signal, encoding });
        return source.listedChapters().finally(() => source.dispose());
      },
    ]),
  );
}

export async function runFeed(source: string, flags: FeedFlags): Promise<void> {
  const { outDir, force } = flags;
  const planner = new Planner(flags);
  const { format: _, ...choices } = await planner.plan(outDir);
  if (!flags.forTraining) await claimResult(join(outDir, copyName(0)), force);

  const pages = await readPages(source, flags);
  const distinct = distinctItems(pages);
  if (distinct.length === 0) {
    throw new SegueError(
      'input',
      `${withoutPassword(source)} has no episode with audio or video; check that it is a podcast's feed.`,
    );
  }
  const stemOf = await stemsIn(outDir);
  const items = flags.all ? distinct : distinct.slice(0, flags.latest);
  if (items.length < distinct.length)
    printNote(`Taking the newest ${items.length} of ${distinct.length} episodes; --all takes the rest.`);
  for (const { episode, warnings } of items) if (!episode.published?.url) warnings.forEach(printWarning);
  if (flags.forTraining) return saveTrainingFolder(items, stemOf, flags);

  choices.options.chaptersPerHour ??= await paceOfFeed(distinct, flags);
  const jobs = items.map((item) => ({
    ...choices,
    input: item.episode,
    output: { path: planner.path(join(outDir, `${stemOf(item)}.chapters.json`)), format: 'json' },
    repeatable: true,
  }));
  await runMany(jobs, flags);
  await writeCopies(pages, stemOf, flags);
}
