import { readdir, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { readChapters } from '../../chapters/files.ts';
import type { ChapterList } from '../../core/chapter.ts';
import { describeChapters, fingerprint, visible } from '../../core/chapter-list.ts';
import { doubtOf } from '../../core/doubt.ts';
import { SegueError } from '../../core/errors.ts';
import { writeFileAtomic } from '../../files/atomic.ts';
import { digest, stampFile } from '../../files/digest.ts';
import { readIfThere, withFile } from '../../files/file-error.ts';
import { withLock } from '../../files/lock.ts';
import { decodeText } from '../../files/text.ts';
import { embedChapters } from '../../media/embed.ts';
import { Refusal } from '../problems.ts';
import { Turns } from '../turns.ts';
import { type ChapterFile, formatChapterFile, marked, NO_FILE, parseChapterFile } from './chapter-file.ts';
import type { Embedded, Episode, Review, Stored } from './schemas.ts';

type Progress = Pick<Episode, 'status' | 'boundaries' | 'checked' | 'certainty'>;

function progressOf(file: ChapterFile): Progress {
  const [first, ...boundaries] = file.chapters.filter(({ hidden }) => !hidden);
  const open = boundaries.filter(({ checked }) => !checked);
  const chapters = file.chapters.map((chapter) =>
    chapter.checked ? { ...chapter, confidence: undefined } : chapter,
  );
  const doubt = doubtOf({ chapters, leftOut: file.leftOut });
  return {
    status: !first ? 'new' : file.reviewed ? 'reviewed' : file.generated ? 'generated' : 'started',
    boundaries: boundaries.length,
    checked: boundaries.length - open.length,
    certainty: doubt === undefined ? undefined : 1 - doubt,
  };
}

/** An episode's chapter file. A write names the revision that it replaces, so none is a surprise. */
export class ChapterStore {
  readonly path: string;
  readonly #stem: string;
  readonly #media?: string;
  readonly #turns = new Turns();
  /** Spares a list of thousands of episodes from reading every file each time. */
  #progress?: { stamp: string; value: Progress };

  constructor(path: string, stem: string, media?: string) {
    this.path = path;
    this.#stem = stem;
    this.#media = media;
  }

  async progress(): Promise<Progress> {
    const stamp = await stampFile(this.path).catch(() => '');
    if (this.#progress?.stamp === stamp) return this.#progress.value;
    const value = await this.#open().then(
      ({ file }) => progressOf(file),
      (): Progress => ({ status: 'damaged', boundaries: 0, checked: 0 }),
    );
    this.#progress = { stamp, value };
    return value;
  }

  /** The file's chapters or, until it has any, those that the episode has elsewhere. */
  read(): Promise<Stored> {
    return this.#turns.run(async () => {
      const { revision, text, file } = await this.#open();
      const { chapters, duration, dismissed, reviewed, generated } = file;
      const isEmpty = chapters.length === 0;
      const others = isEmpty || generated ? await this.#elsewhere() : [];
      const first = isEmpty ? (others.find(({ list }) => !list.generated) ?? others[0]) : undefined;
      const offers = others
        .filter((other) => other !== first && !other.list.generated)
        .map(({ origin, list }) => ({ origin, chapters: marked(list) }));
      const opened = first ? { origin: first.origin, chapters: marked(first.list) } : { chapters };
      return { revision, text, ...opened, duration, dismissed, reviewed, offers };
    });
  }

  /** The text that the file holds, or would hold with `review` in it. */
  async text(review?: Review): Promise<string> {
    if (!review) return (await this.#open()).text;
    // Edits that can't be saved must still be able to leave the page.
    return formatChapterFile(review, (await this.#open().catch(() => undefined))?.file ?? NO_FILE);
  }

  /** Returns the new revision. */
  save(review: Review, revision: string): Promise<string> {
    return this.#turns.run(async () => this.#replace(await this.text(review), revision));
  }

  /** Puts back what `read` gave as `text`, to the byte, so that a batch knows its own result again. */
  restore(text: string, revision?: string): Promise<string> {
    parseChapterFile(text, 'the text');
    return this.#turns.run(() => this.#replace(text, revision));
  }

  /** Writes the saved chapters into the media. Chapters that someone else put there need `replace`. */
  embed(media: string, revision: string, replace = false): Promise<Embedded> {
    return this.#turns.run(async () => {
      const { file, revision: found } = await this.#open();
      if (found !== revision) throw this.#changed();
      const { chapters, generated } = await readChapters(media);
      if (chapters.length > 0 && !generated && fingerprint(chapters) !== file.embedded && !replace) {
        throw new Refusal(409, 'exists', `${basename(media)} already holds ${describeChapters(chapters)}.`);
      }
      const { warnings } = await embedChapters(media, file, { force: true }).catch((error) => {
        // To a client, `exists` means that `replace` would help.
        const wasChanged = error instanceof SegueError && error.code === 'exists';
        throw wasChanged ? new Refusal(409, 'changed', error.message) : error;
      });
      if (file.generated) return { revision, warnings };
      const embedded = fingerprint((await readChapters(media)).chapters);
      return {
        revision: await this.#replace(formatChapterFile(file, { ...file, embedded }), revision),
        warnings,
      };
    });
  }

  async #open(): Promise<{ revision: string; text: string; file: ChapterFile }> {
    const bytes = await readIfThere(this.path);
    const text = await decodeText(bytes, this.path);
    return { revision: digest([bytes]), text, file: parseChapterFile(text, this.path) };
  }

  async #revision(): Promise<string> {
    return digest([await readIfThere(this.path)]);
  }

  #replace(text: string, expected?: string): Promise<string> {
    return withLock(this.path, {}, async () => {
      const revision = digest([text]);
      // A request that is sent again, because the server died before it answered, finds its own work.
      if ((await this.#revision()) === revision) return revision;
      const confirm = async (): Promise<void> => {
        if (expected !== undefined && (await this.#revision()) !== expected) throw this.#changed();
      };
      if (text) await writeFileAtomic(this.path, text, confirm);
      else await withFile('write', this.path, () => confirm().then(() => rm(this.path)));
      this.#progress = undefined;
      return revision;
    });
  }

  #changed(): Refusal {
    return new Refusal(409, 'changed', `${this.path} was changed elsewhere; read it again first.`);
  }

  /** The chapters in files such as `<stem>.chapters.txt`, then those in the media. */
  async #elsewhere(): Promise<{ origin: string; list: ChapterList }[]> {
    const folder = dirname(this.#stem);
    const paths = (await readdir(folder).catch(() => []))
      .filter((name) => name.startsWith(`${basename(this.#stem)}.chapters.`))
      .sort()
      .map((name) => join(folder, name))
      .concat(this.#media ?? []);
    const found = [];
    for (const path of paths.filter((other) => other !== this.path)) {
      const list = await readChapters(path).catch(() => undefined);
      if (list && visible(list).length > 0) found.push({ origin: basename(path), list });
    }
    return found;
  }
}
