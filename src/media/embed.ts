import { access, constants, realpath, stat } from 'node:fs/promises';
import { extname } from 'node:path';
import type { Chapter, ChapterList } from '../core/chapter.ts';
import { describeChapters, tidyList } from '../core/chapter-list.ts';
import { SegueError } from '../core/errors.ts';
import type { Task, Warning } from '../core/task.ts';
import { checkReplacing, replaceFile } from '../files/atomic.ts';
import { stampFile } from '../files/digest.ts';
import { isMediaPath } from '../files/episodes.ts';
import { withFile } from '../files/file-error.ts';
import { withLock } from '../files/lock.ts';
import type { Container } from './container.ts';
import { writePieces } from './draft.ts';
import { inheritForeignFields } from './foreign-fields.ts';
import { warnOfLosses } from './losses.ts';
import { MediaFile } from './media-file.ts';
import { placeChapters } from './place.ts';
import { isGenerated, markOf, openContainer } from './read.ts';

export interface EmbedOptions extends Task {
  /** Write a copy here, and leave the media as it is. */
  output?: string;
  /** Replace a person's chapters in the media, or a file that is at `output`. */
  force?: boolean;
}

export interface EmbedResult {
  /** Among them, one for each kind of thing in the list that this file can't hold. */
  warnings: Warning[];
}

/** Extensions that name the same kind of file. */
const SYNONYMS = [/^\.(m4[abv]|mp4|mov)$/, /^\.(ogg|oga|opus)$/, /^\.(wav|bwf|rf64)$/];

function checkSameKind(media: string, output = media): void {
  const [from, to] = [extname(media).toLowerCase(), extname(output).toLowerCase()];
  if (from === to || !isMediaPath(media) || !isMediaPath(output)) return;
  if (SYNONYMS.some((kind) => kind.test(from) && kind.test(to))) return;
  throw new SegueError(
    'usage',
    `Embedding doesn't convert ${from} to ${to}; give ${output} the extension ${from}.`,
  );
}

/** Refuses to lose another file at `output`. Returns whether the result would replace `media` itself. */
export async function checkOutput(media: string, { output, force }: EmbedOptions): Promise<boolean> {
  const old = output === undefined ? undefined : await stat(output).catch(() => undefined);
  if (!output || !old) return !output;
  if (!old.isFile()) throw new SegueError('usage', `${output} is not a file; name a file to write.`);
  if ((await realpath(output)) === (await realpath(media).catch(() => media))) return true;
  await checkReplacing(output, force);
  return false;
}

/** Refuses to change media that is read-only, or that may hold the only copy of a person's chapters. */
async function checkRewriting(media: string, container: Container, force = false): Promise<void> {
  // Moving a draft into place would get round a master's being read-only.
  await withFile('write', media, () => access(media, constants.W_OK));
  if (force) return;
  const old = await container.read();
  if (old.chapters.length === 0 || isGenerated(old, media)) return;
  throw new SegueError(
    'exists',
    `${media} already has ${describeChapters(old.chapters)}; add --force to replace them.`,
  );
}

async function openForEmbedding(file: MediaFile, options: EmbedOptions): Promise<Container> {
  const container = await openContainer(file);
  if (!container) {
    const cause = `${file.path} is not MP3, M4A, MP4, Opus, Ogg Vorbis, FLAC or WAV audio, so it can't take chapters`;
    throw new SegueError('input', `${cause}; write a chapter file instead.`);
  }
  checkSameKind(file.path, options.output);
  if (await checkOutput(file.path, options)) await checkRewriting(file.path, container, options.force);
  return container;
}

/** Throws what `embedChapters` would for this file and these options, so that slow work needn't start. */
export function checkEmbedding(media: string, options: EmbedOptions = {}): Promise<void> {
  return MediaFile.use(media, async (file) => {
    await (await openForEmbedding(file, options)).fit([], {});
  });
}

async function readsBack(draft: string, chapters: Chapter[]): Promise<boolean> {
  const found = await MediaFile.use(draft, async (file) => (await openContainer(file))?.read());
  return found !== undefined && markOf(tidyList(found, draft).chapters) === markOf(chapters);
}

async function writeDraft(
  file: MediaFile,
  list: ChapterList,
  draft: string,
  options: EmbedOptions,
): Promise<void> {
  const container = await openForEmbedding(file, options);
  const duration = await container.duration();
  const placed = placeChapters(list, file.path, duration);
  const { chapters } = tidyList({ chapters: await container.fit(placed, options) }, 'the list');
  warnOfLosses(
    { chapters: placed, duration },
    chapters,
    container.name,
    options.output ?? file.path,
    options,
  );
  // Chapters too damaged to read can still be replaced.
  const old = await container.read().catch(() => ({ chapters: [] }));
  const embedded = {
    ...inheritForeignFields(old, chapters, file.path, options),
    mark: list.generated && chapters.length ? markOf(chapters) : undefined,
  };
  await writePieces(draft, file, (append) => container.rewrite(embedded, append), options);
  if (await readsBack(draft, chapters)) return;
  throw new SegueError(
    'input',
    `The chapters for ${file.path} did not read back, so nothing was changed; check its tags.`,
  );
}

/**
 * Writes chapters into an MP3, M4A, M4B, MP4, Opus, Ogg Vorbis, FLAC or WAV file. The audio and all other tags
 * stay as they are, and the file is replaced only after a full copy has been written and read back.
 */
export async function embedChapters(
  media: string,
  list: ChapterList,
  options: EmbedOptions = {},
): Promise<EmbedResult> {
  const target = options.output ?? media;
  const warnings: Warning[] = [];
  const collecting = { ...options, onWarning: (warning: Warning) => warnings.push(warning) };
  const write = (draft: string): Promise<void> =>
    MediaFile.use(media, (file) => writeDraft(file, list, draft, collecting));
  const confirm = async (before: string): Promise<void> => {
    if ((await stampFile(media)) === before) return;
    throw new SegueError(
      'exists',
      `Another program changed ${media} meanwhile, so nothing was written; try again.`,
    );
  };
  // A wrong path is refused before a folder or a lock is made for it.
  await stampFile(media);
  await withLock(target, options, async () => {
    const before = await stampFile(media);
    await replaceFile(target, write, () => confirm(before));
  });
  for (const warning of warnings) options.onWarning?.(warning);
  return { warnings };
}
