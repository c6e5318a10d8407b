import type { Chapter } from '../../core/chapter.ts';
import { visible } from '../../core/chapter-list.ts';
import { SegueError } from '../../core/errors.ts';
import type { Task } from '../../core/task.ts';
import { formatClock } from '../../core/time.ts';
import { asciiUrl, truncateUtf8 } from '../bytes.ts';
import type { Embedded } from '../container.ts';
import type { MediaFile } from '../media-file.ts';
import { find } from './boxes.ts';
import { decodeSample, encodeSample, MAX_LINK_BYTES, MAX_TITLE_BYTES } from './chapter-track.ts';
import type { ChapterSamples, Movie } from './movie.ts';
import { readNeroChapters } from './nero.ts';
import { fillerFor, imageFrom, pictureFrom } from './pictures.ts';
import { nameOf, type Sample } from './tracks.ts';

/** Room for the longest title and what follows it. */
const MAX_TEXT_SAMPLE_BYTES = 2 ** 18;
/** Seconds by which tracks with different clocks may disagree on a chapter's start. */
const SAME_START = 0.1;

/** The entry of another track that starts with `chapter`. */
function startingWith<Entry>(
  chapter: Chapter,
  entries: Entry[],
  startOf: (entry: Entry) => number,
): Entry | undefined {
  const distance = (entry: Entry): number => Math.abs(startOf(entry) - chapter.start);
  return entries.filter((entry) => distance(entry) < SAME_START).sort((a, b) => distance(a) - distance(b))[0];
}

async function readTexts(file: MediaFile, samples: Sample[]): Promise<Chapter[]> {
  const entries: Chapter[] = [];
  for (const { start, end, seconds } of samples) {
    const sample = await file.read(start, Math.min(end - start, MAX_TEXT_SAMPLE_BYTES));
    entries.push({ start: seconds, ...decodeSample(sample) });
  }
  return entries;
}

/** The chapters, each with the picture that the file has at its start. */
async function withOwnPictures(file: MediaFile, movie: Movie, chapters: Chapter[]): Promise<Chapter[]> {
  const frames = movie.pictureSamples(file.path);
  const pictured: Chapter[] = [];
  for (const chapter of chapters) {
    const frame = startingWith(chapter, frames, ({ seconds }) => seconds);
    pictured.push({
      ...chapter,
      image: imageFrom(frame && (await file.read(frame.start, frame.end - frame.start))),
    });
  }
  return pictured;
}

export async function readMovieChapters(file: MediaFile, movie: Movie): Promise<Embedded> {
  const titles = await readTexts(file, movie.titleSamples(file.path));
  if (titles.length === 0) {
    const nero = find(movie.box, 'udta/chpl');
    return { chapters: nero ? readNeroChapters(nero) : [] };
  }
  const links = (await readTexts(file, movie.linkSamples(file.path))).filter(({ url }) => url);
  const linked = titles.map((chapter) => ({
    ...chapter,
    url: chapter.url ?? startingWith(chapter, links, ({ start }) => start)?.url,
  }));
  return { chapters: await withOwnPictures(file, movie, linked), mark: nameOf(movie.titleTracks[0]!) };
}

export async function fitChapters(
  file: MediaFile,
  movie: Movie,
  chapters: Chapter[],
  task: Task,
): Promise<Chapter[]> {
  // These hold places in the file that would have to move as well.
  if (find(movie.box, 'mvex') || movie.otherTracks.some((track) => find(track, 'mdia/minf/stbl/saio'))) {
    const cause = `${file.path} is a fragmented or encrypted MP4, which can't take chapters`;
    throw new SegueError('input', `${cause}; export it as an ordinary M4A or MP4 first.`);
  }
  if (!movie.timing.timescale || !movie.otherTracks.length) throw file.damaged('it has no audio');
  const held: Chapter[] = visible({ chapters }).map(({ start, title, url, image, kind, summary }) => ({
    start,
    title: truncateUtf8(title, MAX_TITLE_BYTES),
    url: url && asciiUrl(url).length <= MAX_LINK_BYTES ? asciiUrl(url) : undefined,
    image: imageFrom(pictureFrom(image)?.bytes),
    kind,
    summary,
  }));
  if (held[0]?.start) {
    const message = `MP4 chapters begin at 00:00, so an untitled one runs until ${formatClock(held[0].start)}.`;
    task.onWarning?.({ code: 'chapter-added', message });
    held.unshift({ start: 0, title: '' });
  }
  if (movie.pictureTracks.length === 0 || held.some(({ image }) => image)) return held;
  const message = `The list has no pictures, so those in ${file.path} stay, at their old times.`;
  task.onWarning?.({ code: 'pictures-unmoved', message });
  return withOwnPictures(file, movie, held);
}

/** The chapters' samples, and the bytes that hold them all. */
export async function encodeChapters(
  file: MediaFile,
  movie: Movie,
  { chapters, mark }: Embedded,
): Promise<{ samples: ChapterSamples; bytes: Buffer }> {
  const offsets = new Map<Buffer, number>();
  let length = 0;
  const place = (sample: Buffer): { offset: number; size: number } => {
    if (!offsets.has(sample)) {
      offsets.set(sample, length);
      length += sample.length;
    }
    return { offset: offsets.get(sample)!, size: sample.length };
  };
  const titles = chapters.map((chapter) => ({ start: chapter.start, ...place(encodeSample(chapter)) }));

  // An old track that already shows these pictures may have more between them.
  const old = await withOwnPictures(file, movie, chapters);
  const filler = old.some(({ image }, index) => image !== chapters[index]!.image)
    ? fillerFor(movie.box)
    : undefined;
  const pictures =
    filler &&
    chapters.map(({ start, image }) => {
      const picture = pictureFrom(image) ?? filler;
      return { start, picture, ...place(picture.bytes) };
    });
  return { samples: { chapters, mark, titles, pictures }, bytes: Buffer.concat([...offsets.keys()]) };
}
