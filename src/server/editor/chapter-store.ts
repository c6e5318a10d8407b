import { readChapters, writeChapters } from '../../chapters/files.ts';
import { parseChapters } from '../../chapters/formats.ts';
import type { ChapterList } from '../../core/chapter.ts';
import { describeChapters } from '../../core/chapter-list.ts';
import type { Warning } from '../../core/task.ts';
import { digest } from '../../files/digest.ts';
import { readIfThere } from '../../files/file-error.ts';
import { decodeText } from '../../files/text.ts';
import { embedChapters } from '../../media/embed.ts';
import { Refusal } from '../problems.ts';
import type { MarkedChapter, Save, Stored } from './schemas.ts';

function marked({ chapters, generated }: ChapterList): MarkedChapter[] {
  return generated ? chapters : chapters.map((chapter) => ({ ...chapter, checked: true, named: true }));
}

/** An episode's `<stem>.chapters.json`. A write names the revision it replaces, so none is a surprise. */
export class ChapterStore {
  readonly path: string;
  readonly #media?: string;
  /** The file has no room for which chapters a person has touched, so a reloaded page gets that from here. */
  #lastSave?: Stored;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(path: string, media?: string) {
    this.path = path;
    this.#media = media;
  }

  /** The file's chapters or, until there is a file, those in the media. */
  read(): Promise<Stored> {
    return this.#inTurn(async () => {
      const { revision, text } = await this.#contents();
      if (revision === this.#lastSave?.revision) return this.#lastSave;
      if (text) {
        const list = parseChapters(text, this.path);
        return { revision, chapters: marked(list), reviewed: !list.generated };
      }
      return {
        revision,
        chapters: this.#media ? marked(await readChapters(this.#media)) : [],
        reviewed: false,
      };
    });
  }

  /** Saves a person's chapters, and returns the new revision. */
  save({ revision, chapters, duration }: Save): Promise<string> {
    return this.#inTurn(async () => {
      await this.#expect(revision);
      await writeChapters(
        this.path,
        { chapters, duration, generated: false },
        { format: 'json', force: true },
      );
      this.#lastSave = { revision: (await this.#contents()).revision, chapters, reviewed: true };
      return this.#lastSave.revision;
    });
  }

  /** Writes the saved chapters into the media. Chapters that a person put there need `replace`. */
  embed(media: string, revision: string, replace = false): Promise<Warning[]> {
    return this.#inTurn(async () => {
      const list = parseChapters(await this.#expect(revision), this.path);
      const { chapters, generated } = await readChapters(media);
      if (chapters.length > 0 && !generated && !replace) {
        throw new Refusal(409, 'exists', `The file already holds ${describeChapters(chapters)}.`);
      }
      const warnings: Warning[] = [];
      await embedChapters(media, list, { force: true, onWarning: (warning) => warnings.push(warning) });
      return warnings;
    });
  }

  async #contents(): Promise<{ revision: string; text: string }> {
    const bytes = await readIfThere(this.path);
    return { revision: digest([bytes]), text: await decodeText(bytes, this.path) };
  }

  async #expect(revision: string): Promise<string> {
    const contents = await this.#contents();
    if (contents.revision === revision) return contents.text;
    throw new Refusal(409, 'changed', `${this.path} was changed elsewhere; read it again first.`);
  }

  #inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const turn = this.#queue.then(work);
    this.#queue = turn.catch(() => {});
    return turn;
  }
}
