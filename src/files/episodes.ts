import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { withFile } from './file-error.ts';

/** The files that share a stem, such as `ep.mp3`, `ep.vtt` and `ep.chapters.json`. */
export interface EpisodeFiles {
  /** The path without an extension. */
  stem: string;
  media?: string;
  transcript?: string;
  chapters?: string;
}

const extensions = (list: string): string[] => list.split(' ').map((name) => `.${name}`);

/** Where a stem has several files of a kind, the earlier extension wins. */
const KINDS = {
  chapters: extensions('chapters.json'),
  media: extensions('mp3 m4a m4b opus ogg oga flac wav bwf rf64 aac mp2 aiff aif mp4 m4v mov webm mkv mka'),
  transcript: extensions('vtt srt transcript.json'),
};

/** These may as well be show notes or settings, so only their content can tell. */
const POSSIBLE_TRANSCRIPTS = extensions('json txt');

const OUTLINES = extensions('md txt csv tsv html htm markdown');

/** Hidden files, and what disks and file servers keep for themselves, which is often unreadable or deleted. */
const PASSED_OVER =
  /^(?:\..*|node_modules|lost\+found|System Volume Information|\$RECYCLE\.BIN|#recycle|@eaDir)$/is;

export function isMediaPath(path: string): boolean {
  return KINDS.media.includes(extname(path).toLowerCase());
}

export function stemOf(path: string): string {
  return path.slice(0, path.length - extname(path).length);
}

/** The stem that the files of an episode share, from its recording or its transcript. */
export function episodeStem(path: string): string {
  return isMediaPath(path) ? stemOf(path) : stemOf(path).replace(/\.transcript$/i, '');
}

const byStem = (left: EpisodeFiles, right: EpisodeFiles): number => (left.stem < right.stem ? -1 : 1);

function groupByStem(folder: string, names: string[]): EpisodeFiles[] {
  const episodes = new Map<string, EpisodeFiles>();
  for (const kind of ['media', 'transcript', 'chapters'] as const) {
    for (const extension of KINDS[kind]) {
      for (const name of names) {
        if (!name.toLowerCase().endsWith(extension) || /\.chapters\.vtt$/i.test(name)) continue;
        const stem = join(folder, name.slice(0, -extension.length));
        episodes.set(stem, { stem, [kind]: join(folder, name), ...episodes.get(stem) });
      }
    }
  }
  return [...episodes.values()];
}

/** The stems in `folder` itself, in order. */
export async function episodesIn(folder: string): Promise<EpisodeFiles[]> {
  const names = await withFile('read', folder, () => readdir(folder));
  return groupByStem(
    folder,
    names.filter((name) => !PASSED_OVER.test(name)),
  ).sort(byStem);
}

/**
 * Every stem under `folder` that has media, a transcript or chapters, in order of their paths. With
 * `onUnreadable`, a folder inside it that can't be read is reported and passed over.
 */
export async function findEpisodes(
  folder: string,
  onUnreadable?: (folder: string, error: unknown) => void,
): Promise<EpisodeFiles[]> {
  const entries = await withFile('read', folder, () => readdir(folder, { withFileTypes: true }));
  const visible = entries.filter(({ name }) => !PASSED_OVER.test(name));
  const files = visible.filter((entry) => !entry.isDirectory()).map(({ name }) => name);
  const episodes = groupByStem(folder, files);
  for (const { name } of visible.filter((entry) => entry.isDirectory())) {
    try {
      for (const episode of await findEpisodes(join(folder, name), onUnreadable)) episodes.push(episode);
    } catch (error) {
      if (!onUnreadable) throw error;
      onUnreadable(join(folder, name), error);
    }
  }
  return episodes.sort(byStem);
}

/** Most of the names that are tried don't exist, and a `stat` that fails takes many times as long to say so. */
async function isFile(path: string): Promise<boolean> {
  return existsSync(path) && Boolean((await stat(path).catch(() => undefined))?.isFile());
}

/** The `<stem>.outline.*` of a recording or a transcript. */
export async function outlineBeside(episode: string): Promise<string | undefined> {
  for (const extension of OUTLINES.flatMap((lower) => [lower, lower.toUpperCase()])) {
    const path = `${episodeStem(episode)}.outline${extension}`;
    if (await isFile(path)) return path;
  }
  return undefined;
}

/** Files beside `media` that could be its transcript, likeliest first. `certain` ones can be nothing else. */
export async function transcriptsBeside(media: string): Promise<{ path: string; certain: boolean }[]> {
  const stem = basename(stemOf(media));
  const found = [];
  for (const extension of [...KINDS.transcript, ...POSSIBLE_TRANSCRIPTS]) {
    for (const spelling of [extension, extension.toUpperCase()]) {
      const path = join(dirname(media), stem + spelling);
      if (!(await isFile(path))) continue;
      found.push({ path, certain: KINDS.transcript.includes(extension) });
      break;
    }
  }
  return found;
}
