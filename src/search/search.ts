import { readFile, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { SegueError } from '../core/errors.ts';
import { Loaded } from '../core/loaded.ts';
import type { Meanings } from '../features/meanings.ts';
import { MINILM, SentenceEncoder } from '../features/sentence-encoder.ts';
import { TextModel } from '../features/text-model.ts';
import { defaultCacheFolder } from '../files/cache-folder.ts';
import { digest } from '../files/digest.ts';
import { withFile } from '../files/file-error.ts';
import type { ReadOptions } from '../files/text.ts';
import { Runtime } from '../nn/runtime.ts';
import { type ArchivedEpisode, listArchive, readEpisode } from './archive.ts';
import { matchesIn, unmarked } from './excerpt.ts';
import { parseQuery } from './query.ts';
import {
  bestOf,
  type Contender,
  SEARCH_MODEL_PATH,
  type SearchModel,
  scoreOf,
  WEIGHED,
  withSignsOfMeaning,
  withSignsOfWords,
} from './rank.ts';
import { INDEX_VERSION, SearchIndex } from './search-index.ts';

const MAX_QUERY_WORDS = 100;

export interface SearchOptions extends ReadOptions {
  /** Where a batch wrote the chapters, if not beside their episodes. */
  outDir?: string;
  cacheFolder?: string;
  /** Hears how many of the new and changed episodes have been indexed. */
  onIndexing?: (done: number, total: number) => void;
}

/** A chapter that matches a query. */
export interface Hit {
  /** Its path in the archive, without an extension. */
  episode: string;
  start: number;
  /** Empty where the episode has no chapters. */
  title: string;
  /** It compares only with the other hits of the same search. */
  score: number;
  /** The words that matched, as they are written. */
  words: string[];
  excerpt?: Contender['excerpt'];
}

/** Answers queries on an index that is open and up to date. */
export class Searcher {
  readonly #index: SearchIndex;
  readonly #model: SearchModel;
  readonly #embed: Meanings['embed'];

  constructor(index: SearchIndex, model: SearchModel, embed: Meanings['embed']) {
    this.#index = index;
    this.#model = model;
    this.#embed = embed;
  }

  /** The best first. */
  async find(query: string, limit: number): Promise<Hit[]> {
    const { byWords, byMeaning } = this.#model;
    const shortlist = bestOf(this.byWords(query, limit), byWords, Math.max(limit, WEIGHED.byMeaning));
    return bestOf(await this.byMeaning(query, shortlist), byMeaning, limit).map((contender) => {
      const { episode, start, title, about, opening, rest } = contender.found;
      return {
        episode,
        start,
        title: unmarked(title),
        score: Number(scoreOf(contender, byMeaning).toPrecision(4)),
        words: matchesIn(`${title} ${about} ${opening}${rest}`),
        excerpt: contender.excerpt,
      };
    });
  }

  /** The chapters that the first model weighs. */
  byWords(text: string, limit = 0): Contender[] {
    const query = parseQuery(text);
    if (query.words.length > MAX_QUERY_WORDS)
      throw new SegueError(
        'limit',
        `The query has over ${MAX_QUERY_WORDS} words; give its most telling ones.`,
      );
    if (query.words.length === 0) return [];
    const { chapters, terms } = this.#index.find(query, Math.max(limit, WEIGHED.byWords));
    return chapters.map((found) => withSignsOfWords(found, terms));
  }

  /** The same chapters, as the second model weighs them. */
  async byMeaning(query: string, shortlist: readonly Contender[]): Promise<Contender[]> {
    return shortlist.length > 0 ? withSignsOfMeaning(shortlist, query, this.#embed) : [];
  }
}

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

/** A few short texts are embedded sooner than more threads would start. */
async function loadEncoder(options: SearchOptions): Promise<SentenceEncoder> {
  const runtime = new Runtime({ cacheFolder: options.cacheFolder, threads: 1 });
  return SentenceEncoder.load(runtime, await TextModel.load(runtime, MINILM, options), options);
}

/** Brings the index of the archive in `folder` up to date, and lets `work` search it. */
export async function searchArchive<Result>(
  folder: string,
  options: SearchOptions,
  work: (searcher: Searcher) => Promise<Result>,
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
  const model: SearchModel = JSON.parse(await readFile(SEARCH_MODEL_PATH, 'utf8'));
  const loaded = new Loaded();
  const embed: Meanings['embed'] = async (texts) =>
    (await loaded.get(MINILM, () => loadEncoder(options))).embed(texts, { signal: options.signal });
  return SearchIndex.use(await indexPath(folder, options), options, async (index) => {
    await update(index, episodes, options);
    return work(new Searcher(index, model, embed));
  }).finally(() => loaded.dispose());
}
