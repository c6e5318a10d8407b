import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { SegueError } from '../core/errors.ts';
import { defaultCacheFolder } from '../files/cache-folder.ts';
import { digest } from '../files/digest.ts';
import { withFile } from '../files/file-error.ts';
import type { ReadOptions } from '../files/text.ts';
import { type ArchivedEpisode, listArchive, readEpisode } from './archive.ts';
import { parseQuery } from './query.ts';
import { type Hit, INDEX_VERSION, SearchIndex } from './search-index.ts';

const MAX_QUERY_WORDS = 100;

export interface SearchOptions extends Omit<ReadOptions, 'onProgress'> {
  /** Where a batch wrote the chapters, if not beside their episodes. */
  outDir?: string;
  cacheFolder?: string;
  /** Hears how many of the new and changed episodes have been indexed. */
  onIndexing?: (done: number, total: number) => void;
}

/** Gives the best chapters for a query. */
export type Finder = (query: string, limit: number) => Hit[];

async function indexPath(folder: string, { outDir, encoding, cacheFolder }: SearchOptions): Promise<string> {
  const real = (path: string): Promise<string> => withFile('read', path, () => realpath(path));
  const name = digest([await real(folder), outDir ? await real(outDir) : '', encoding ?? '']);
  return join(cacheFolder ?? defaultCacheFolder(), 'search', `${name}-${INDEX_VERSION}.sqlite`);
}

/** An episode that can't be read is left out, with a warning at each search until it is mended. */
async function update(
  index: SearchIndex,
  episodes: ArchivedEpisode[],
  options: SearchOptions,
): Promise<void> {
  const { signal, encoding, onIndexing, onWarning } = options;
  const indexed = index.stamps();
  const stamps = new Map(episodes.map(({ name, stamp }) => [name, stamp]));
  for (const [name, stamp] of indexed) if (stamps.get(name) !== stamp) index.remove(name);
  const changed = episodes.filter(({ name, stamp }) => indexed.get(name) !== stamp);
  for (const [done, episode] of changed.entries()) {
    signal?.throwIfAborted();
    onIndexing?.(done, changed.length);
    try {
      index.add(episode.name, episode.stamp, await readEpisode(episode, { encoding }));
    } catch (error) {
      if (!(error instanceof SegueError)) throw error;
      onWarning?.({ code: 'not-indexed', message: `Not searching ${episode.name}. ${error.message}` });
    }
  }
}

function find(index: SearchIndex, text: string, limit: number): Hit[] {
  const query = parseQuery(text);
  if (query.words.length <= MAX_QUERY_WORDS) return query.words.length > 0 ? index.find(query, limit) : [];
  throw new SegueError('limit', `The query has over ${MAX_QUERY_WORDS} words; give its most telling ones.`);
}

/** Brings the index of the archive in `folder` up to date, and lets `work` search it. */
export async function searchArchive<Result>(
  folder: string,
  options: SearchOptions,
  work: (find: Finder) => Result,
): Promise<Result> {
  const episodes = await listArchive(folder, options.outDir, options);
  if (episodes.length === 0) {
    const advice = "name a batch's --out-dir, or a folder of transcripts and .chapters.json files";
    throw new SegueError('input', `${folder} holds no episode to search; ${advice}.`);
  }
  const wordless = episodes.filter(({ transcript }) => !transcript).length;
  if (wordless > 0) {
    const cause = `${wordless} of ${episodes.length} episodes have no transcript here, so only their chapters' titles are searched`;
    const message = `${cause}; if the transcripts are elsewhere, search that folder with --out-dir ${folder}.`;
    options.onWarning?.({ code: 'titles-only', message });
  }
  return SearchIndex.use(await indexPath(folder, options), options, async (index) => {
    await update(index, episodes, options);
    return work((query, limit) => find(index, query, limit));
  });
}
