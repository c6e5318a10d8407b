import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import sqlite from 'node-sqlite3-wasm';
import { messageOf, SegueError } from '../core/errors.ts';
import { firstAtLeast } from '../core/search.ts';
import type { Task } from '../core/task.ts';
import type { Sentence } from '../core/transcript.ts';
import { withLock } from '../files/lock.ts';
import type { SpokenChapter } from './archive.ts';
import { CLOSE, OPEN, type Term } from './excerpt.ts';
import { indexable, literal, type Query } from './query.ts';

/** Raise it when the tables or what goes in them change. It is part of the file's name. */
export const INDEX_VERSION = 2;

/** A chapter says what it is about as it opens. */
const OPENING_SECONDS = 30;
/** Of a match in a chapter's title, its summary and keywords, its opening, and the rest. */
const WEIGHTS = '4, 2, 2, 0.5';

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS episodes (name TEXT PRIMARY KEY, stamp TEXT);
  CREATE TABLE IF NOT EXISTS places (id INTEGER PRIMARY KEY, episode TEXT, start REAL, times TEXT);
  CREATE INDEX IF NOT EXISTS places_by_episode ON places (episode);
  CREATE VIRTUAL TABLE IF NOT EXISTS chapters USING fts5 (
    title, about, opening, rest, tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'"
  );`;

/** A chapter that matches a query. Its texts have their matches marked. */
export interface Found {
  episode: string;
  start: number;
  title: string;
  /** Its summary and keywords. */
  about: string;
  /** What is said, a sentence a line, and when each line starts. */
  opening: string;
  rest: string;
  times: number[];
  bm25: number;
  /** The terms that any chapter of its episode has. */
  inEpisode: Term[];
}

/** A term, with the chapters that have it, in order. An episode's chapters have consecutive ids. */
interface Posting extends Term {
  ids: number[];
}

/** One sentence a line, so that a match leads back to its time. */
const linesOf = (sentences: Sentence[]): string =>
  sentences.map(({ text }) => `${indexable(text)}\n`).join('');

/** An archive's chapters in SQLite's full-text index, on disk. It is a cache: what is wrong with it is made again. */
export class SearchIndex {
  readonly #db: sqlite.Database;

  private constructor(path: string) {
    this.#db = new sqlite.Database(path);
  }

  /** Runs `work` on the index at `path`, which no other process uses meanwhile. */
  static use<Result>(
    path: string,
    task: Task,
    work: (index: SearchIndex) => Promise<Result>,
  ): Promise<Result> {
    // This build of SQLite locks by making a folder, which a killed process leaves with its changes half made.
    const parts = [path, `${path}-journal`, `${path}.lock`];
    const attempt = async (isAfresh: boolean): Promise<Result> => {
      for (const part of isAfresh ? parts : []) await rm(part, { recursive: true, force: true });
      const index = new SearchIndex(path);
      try {
        index.#db.exec(`${SCHEMA} BEGIN`);
        // What was indexed before an interruption is kept.
        return await work(index).finally(() => index.#db.inTransaction && index.#db.exec('COMMIT'));
      } finally {
        index.#db.close();
      }
    };
    const isIndexFault = (error: unknown): boolean => error instanceof sqlite.SQLite3Error;
    return withLock(path, task, () =>
      attempt(existsSync(`${path}.lock`))
        .catch((error) => (isIndexFault(error) ? attempt(true) : Promise.reject(error)))
        .catch((cause) => {
          if (!isIndexFault(cause)) throw cause;
          const advice = 'free some space, or name another disk in SEGUE_CACHE_DIR';
          throw new SegueError('file', `Can't write ${path} (${messageOf(cause)}); ${advice}.`, { cause });
        }),
    );
  }

  /** The stamp of each indexed episode, by its name. */
  stamps(): Map<string, string> {
    return new Map(this.#db.all('SELECT * FROM episodes').map(({ name, stamp }) => [`${name}`, `${stamp}`]));
  }

  add(name: string, stamp: string, chapters: SpokenChapter[]): void {
    for (const { start, title, summary = '', keywords = [], sentences } of chapters) {
      const times = JSON.stringify(sentences.map((sentence) => sentence.start));
      const { lastInsertRowid: id } = this.#db.run('INSERT INTO places VALUES (NULL, ?, ?, ?)', [
        name,
        start,
        times,
      ]);
      const opening = sentences.filter((sentence) => sentence.start < start + OPENING_SECONDS);
      this.#db.run('INSERT INTO chapters (rowid, title, about, opening, rest) VALUES (?, ?, ?, ?, ?)', [
        id,
        indexable(title),
        indexable([summary, ...keywords].filter(Boolean).join(', ')),
        linesOf(opening),
        linesOf(sentences.slice(opening.length)),
      ]);
    }
    this.#db.run('INSERT INTO episodes VALUES (?, ?)', [name, stamp]);
  }

  remove(name: string): void {
    this.#db.run('DELETE FROM chapters WHERE rowid IN (SELECT id FROM places WHERE episode = ?)', name);
    this.#db.run('DELETE FROM places WHERE episode = ?', name);
    this.#db.run('DELETE FROM episodes WHERE name = ?', name);
  }

  /** The best chapters by BM25, and the query's words that they were sought by. */
  find({ words, phrases }: Query, limit: number): { chapters: Found[]; terms: Term[] } {
    const terms = this.#telling(words);
    const any = [...phrases, ...terms.map(({ word }) => word)].map(literal).join(' OR ');
    const match = [...phrases.map(literal), `(${any})`].join(' AND ');
    const marked = [0, 1, 2, 3].map(
      (column) => `highlight(chapters, ${column}, :open, :close) AS text${column}`,
    );
    const rows = this.#db.all(
      `SELECT rowid, rank, ${marked.join()} FROM chapters
       WHERE chapters MATCH :match AND rank MATCH 'bm25(${WEIGHTS})' ORDER BY rank LIMIT :limit`,
      { ':match': match, ':open': OPEN, ':close': CLOSE, ':limit': limit },
    );
    const chapters = rows.map(({ rowid, rank, text0, text1, text2, text3 }) => {
      const { episode, start, times, first, last } = this.#db.get(
        `SELECT own.*, min(other.id) AS first, max(other.id) AS last
         FROM places AS own JOIN places AS other USING (episode) WHERE own.id = ?`,
        Number(rowid),
      )!;
      return {
        episode: `${episode}`,
        start: Number(start),
        title: `${text0}`,
        about: `${text1}`,
        opening: `${text2}`,
        rest: `${text3}`,
        times: JSON.parse(`${times}`),
        bm25: -Number(rank),
        inEpisode: terms.filter(({ ids }) => ids[firstAtLeast(ids, Number(first))]! <= Number(last)),
      };
    });
    return { chapters, terms };
  }

  /** BM25 gives no weight to a word in half of the chapters, which is slow to rank and would fill the excerpts. */
  #telling(words: string[]): Posting[] {
    const count = Number(this.#db.get('SELECT count(*) AS count FROM places')!.count);
    const postings = words.map((word): Posting => {
      const sql = 'SELECT json_group_array(rowid) AS list FROM chapters WHERE chapters MATCH ?';
      const ids = JSON.parse(`${this.#db.get(sql, literal(word))!.list}`);
      return { word, ids, rarity: Math.log((count + 1) / (ids.length + 0.5)) };
    });
    const rare = postings.filter(({ ids }) => ids.length > 0 && ids.length < count / 2);
    return rare.length > 0 ? rare : postings;
  }
}
