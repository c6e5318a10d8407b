import type { OpenContainer } from '../container.ts';
import { openMp3Cutter } from './cut.ts';
import { findFirstFrame, hasVariableBitrate, measureDuration } from './frames.ts';
import {
  asStored,
  isChapterFrame,
  MAX_TOC_ENTRIES,
  readChapterFrames,
  writeChapterFrames,
} from './id3-chapters.ts';
import { encodeTag, findTags, parseTag } from './id3-tag.ts';
import type { Tag } from './id3-types.ts';

/** MP3, with chapters as CHAP and CTOC frames in its ID3v2 tag. */
export const openMp3: OpenContainer = async (file) => {
  const places = await findTags(file);
  const tagsEnd = places.at(-1)?.end ?? 0;
  const firstFrame = await findFirstFrame(file, tagsEnd);
  if (firstFrame === undefined) return undefined;

  const tags: Tag[] = [];
  for (const { start, end, version } of places)
    tags.push(parseTag(await file.read(start, end - start), version));
  // Version 2.3 is the one that every player reads.
  const main: Tag = tags[0] ?? { version: 3, frames: [], padding: Buffer.alloc(0) };
  const otherFrames = (tag: Tag): Tag['frames'] => tag.frames.filter((frame) => !isChapterFrame(frame));

  return {
    name: 'MP3',
    async read() {
      const tag = tags.find((candidate) => candidate.frames.some(isChapterFrame));
      return tag ? readChapterFrames(tag) : { chapters: [] };
    },
    duration: () => measureDuration(file, firstFrame),
    sound: () => [{ start: tagsEnd, end: file.size }],
    openCutter: (task) => openMp3Cutter(file, firstFrame, main, task),
    async fit(chapters, task) {
      if (chapters.length > 1 && (await hasVariableBitrate(file, firstFrame))) {
        const message = `${file.path} has a variable bitrate, so players may miss its chapters' starts by seconds; export it at a constant bitrate.`;
        task.onWarning?.({ code: 'variable-bitrate', message });
      }
      if (places[0]?.version === 2) {
        const message = `The ID3v2.2 tag of ${file.path} can't hold chapters, so it is saved as ID3v2.3.`;
        task.onWarning?.({ code: 'tag-upgraded', message });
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
      const frames = [...otherFrames(main), ...writeChapterFrames(embedded, main.version)];
      if (frames.length > 0) await append(encodeTag({ ...main, frames }));
      for (let index = 1; index < tags.length; index++) {
        const tag = tags[index]!;
        const isStale = tag.frames.some(isChapterFrame);
        await append(isStale ? encodeTag({ ...tag, frames: otherFrames(tag) }) : places[index]!);
      }
      await append({ start: tagsEnd, end: file.size });
    },
  };
};
