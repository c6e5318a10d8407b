import { SegueError } from '../../core/errors.ts';
import type { OpenContainer } from '../container.ts';
import { findFirstFrame, measureDuration } from './frames.ts';
import {
  asStored,
  isChapterFrame,
  MAX_TOC_ENTRIES,
  readChapterFrames,
  writeChapterFrames,
} from './id3-chapters.ts';
import { encodeTag, findTags, parseTag, type Tag } from './id3-tag.ts';

/** MP3, with chapters as CHAP and CTOC frames in its ID3v2 tag. */
export const openMp3: OpenContainer = async (file) => {
  const places = await findTags(file);
  const tagsEnd = places.at(-1)?.end ?? 0;
  const firstFrame = await findFirstFrame(file, tagsEnd);
  if (firstFrame === undefined) return undefined;

  const tags: (Tag | undefined)[] = [];
  for (const { start, end, version } of places) {
    tags.push(
      version === 3 || version === 4 ? parseTag(await file.read(start, end - start), version) : undefined,
    );
  }
  // Version 2.3 is the one that every player reads.
  const main = places.length ? tags[0] : ({ version: 3, frames: [], padding: Buffer.alloc(0) } satisfies Tag);
  const otherFrames = (tag: Tag): Tag['frames'] => tag.frames.filter((frame) => !isChapterFrame(frame));

  return {
    async read() {
      const tag = tags.find((candidate) => candidate?.frames.some(isChapterFrame));
      return tag ? readChapterFrames(tag) : { chapters: [] };
    },
    duration: () => measureDuration(file, firstFrame),
    sound: () => [{ start: tagsEnd, end: file.size }],
    fit(chapters, task) {
      if (!main) {
        const cause = `${file.path} has an ID3v2.${places[0]?.version} tag, which can't hold chapters`;
        throw new SegueError('input', `${cause}; save it as ID3v2.3 in a tag editor first.`);
      }
      if (chapters.length > MAX_TOC_ENTRIES) {
        const message = `Over ${MAX_TOC_ENTRIES} chapters need a nested table of contents, which some players don't show.`;
        task.onWarning?.({ code: 'nested-contents', message });
      }
      // Only a table of contents can hide a chapter, and it can't be empty.
      const shown = chapters.every(({ hidden }) => hidden) ? { hidden: false } : {};
      return chapters.map((chapter) => ({ ...chapter, ...asStored(chapter), ...shown }));
    },
    async rewrite(embedded, append) {
      const frames = [...otherFrames(main!), ...writeChapterFrames(embedded, main!.version)];
      if (frames.length > 0) await append(encodeTag({ ...main!, frames }));
      for (let index = 1; index < tags.length; index++) {
        const tag = tags[index];
        const isStale = tag?.frames.some(isChapterFrame);
        await append(tag && isStale ? encodeTag({ ...tag, frames: otherFrames(tag) }) : places[index]!);
      }
      await append({ start: tagsEnd, end: file.size });
    },
  };
};
