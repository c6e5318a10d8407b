import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Chapter, ChapterList } from '../core/chapter.ts';
import { writeFileAtomic } from '../files/atomic.ts';
import { digest } from '../files/digest.ts';

const DATA_URL = /^data:([^;,]*)[^,]*;base64,/i;
/** Only these become files: the folder is served, and a stranger's SVG or HTML could run scripts there. */
const EXTENSIONS = new Map(
  Object.entries({ jpeg: 'jpg', jpg: 'jpg', png: 'png', gif: 'gif', webp: 'webp', avif: 'avif', bmp: 'bmp' }),
);
const OWN_PICTURE = /(?:^|\/)(picture-[\da-f]{16}\.[a-z]{3,4})$/;

async function addressOf(image: string, folder: string, base: string): Promise<string | undefined> {
  const saved = OWN_PICTURE.exec(image.slice(-40))?.[1];
  if (saved && existsSync(join(folder, saved))) return base + saved;
  if (!/^data:/i.test(image)) return image;
  const [head, type = ''] = DATA_URL.exec(image) ?? [];
  const extension = EXTENSIONS.get(type.toLowerCase().replace('image/', ''));
  if (!head || !extension) return undefined;
  const bytes = Buffer.from(image.slice(head.length), 'base64');
  // Named by its contents, so that a picture which every episode has is saved once.
  const name = `picture-${digest([bytes]).slice(0, 16)}.${extension}`;
  if (!existsSync(join(folder, name))) await writeFileAtomic(join(folder, name), bytes);
  return base + name;
}

/** Saves embedded pictures as files in `folder`, which is served at `base`, and gives the chapters their addresses. */
export async function withPictureFiles(
  list: ChapterList,
  folder: string,
  base: string,
): Promise<ChapterList> {
  const chapters: Chapter[] = [];
  for (const chapter of list.chapters) {
    chapters.push({ ...chapter, image: chapter.image && (await addressOf(chapter.image, folder, base)) });
  }
  return chapters.every(({ image }, index) => image === list.chapters[index]!.image)
    ? list
    : { ...list, chapters };
}
