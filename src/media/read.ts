import type { Chapter, ChapterList } from '../core/chapter.ts';
import { fingerprint, tidyList } from '../core/chapter-list.ts';
import type { Container, Embedded } from './container.ts';
import { MediaFile } from './media-file.ts';
import { openMp3 } from './mp3/mp3.ts';
import { openMp4 } from './mp4/mp4.ts';
import { openWave } from './wave/wave.ts';
import { openFlac } from './xiph/flac.ts';
import { openOgg } from './xiph/ogg.ts';

/** These can hold MPEG audio frames too, but must not be given an ID3 tag. */
const WRAPPERS = [
  'RIFF',
  'RF64',
  'BW64',
  'FORM',
  'caff',
  'OggS',
  'FLV',
  '\x1aE\xdf\xa3',
  '\0\0\x01\xba',
  'G@',
];

/** Recognises a file by its content. Returns nothing for a kind that holds no chapters. */
export async function openContainer(file: MediaFile): Promise<Container | undefined> {
  const signed =
    (await openMp4(file)) ?? (await openOgg(file)) ?? (await openFlac(file)) ?? (await openWave(file));
  const start = await file.text(0, 4);
  return signed ?? (WRAPPERS.some((signature) => start.startsWith(signature)) ? undefined : openMp3(file));
}

/** The mark for these chapters: a version, and a fingerprint of all that a container holds exactly. */
export function markOf(chapters: readonly Chapter[]): string {
  return `segue-1-${fingerprint(chapters.map((chapter) => ({ ...chapter, end: undefined })))}`;
}

/** Whether a container's chapters are just as Segue made them. */
export function isGenerated({ chapters, foreign, mark }: Embedded, path: string): boolean {
  if (foreign?.length || chapters.some((chapter) => chapter.foreign?.length)) return false;
  return mark !== undefined && mark === markOf(tidyList({ chapters }, path).chapters);
}

/** The chapters in a media file, or nothing if it is of a kind that holds none. */
export function readEmbedded(path: string): Promise<ChapterList | undefined> {
  return MediaFile.use(path, async (file) => {
    const container = await openContainer(file);
    if (!container) return undefined;
    const embedded = await container.read();
    const { chapters } = embedded;
    // An MP3's chapters carry their ends, which spares reading all its frames.
    const needsEnd = chapters.length > 0 && chapters.at(-1)!.end === undefined;
    const list = tidyList({ chapters, duration: needsEnd ? await container.duration() : undefined }, path);
    return isGenerated(embedded, path) ? { ...list, generated: true } : list;
  });
}
