import type { Chapter } from '../../core/chapter.ts';
import { visible } from '../../core/chapter-list.ts';
import { SegueError } from '../../core/errors.ts';
import type { Task } from '../../core/task.ts';
import { formatClock } from '../../core/time.ts';
import { truncateUtf8 } from '../bytes.ts';
import type { Append, Embedded, OpenContainer } from '../container.ts';
import type { MediaFile, Piece } from '../media-file.ts';
import { bodyOf, boxHeader, find, findBoxes, MAX_32_BITS, type Place, parseBoxes } from './boxes.ts';
import { decodeTitle, encodeTitle, MAX_TITLE_BYTES } from './chapter-track.ts';
import { Movie } from './movie.ts';
import { readNeroChapters } from './nero.ts';
import { chunkOffsetsOf, nameOf } from './tracks.ts';

/** More than the tables of a chapter track and the headers around it can add to a file. */
const GROWTH_BYTES = 2 ** 20;

async function read(file: MediaFile, movie: Movie): Promise<Embedded> {
  const chapters: Chapter[] = [];
  for (const { start, end, seconds } of movie.titleSamples(file.path)) {
    const sample = await file.read(start, Math.min(end - start, 2 + MAX_TITLE_BYTES));
    chapters.push({ start: seconds, title: decodeTitle(sample) });
  }
  if (chapters.length) return { chapters, mark: nameOf(movie.titleTracks[0]!) };
  const nero = find(movie.box, 'udta/chpl');
  return { chapters: nero ? readNeroChapters(nero) : [] };
}

function fit(file: MediaFile, movie: Movie, chapters: Chapter[], task: Task): Chapter[] {
  // These hold places in the file that would have to move as well.
  if (find(movie.box, 'mvex') || movie.otherTracks.some((track) => find(track, 'mdia/minf/stbl/saio'))) {
    const cause = `${file.path} is a fragmented or encrypted MP4, which can't take chapters`;
    throw new SegueError('input', `${cause}; export it as an ordinary M4A or MP4 first.`);
  }
  if (!movie.timing.timescale || !movie.otherTracks.length) throw file.damaged('it has no audio');
  if (movie.pictureIds.length) {
    const message = `The chapter pictures in ${file.path} keep their old times.`;
    task.onWarning?.({ code: 'pictures-unmoved', message });
  }
  const held = visible({ chapters }).map(({ start, title }) => ({
    start,
    title: truncateUtf8(title, MAX_TITLE_BYTES),
  }));
  if (!held[0]?.start) return held;
  const message = `MP4 chapters begin at 00:00, so an untitled one runs until ${formatClock(held[0].start)}.`;
  task.onWarning?.({ code: 'chapter-added', message });
  return [{ start: 0, title: '' }, ...held];
}

/** Where the media starts in `data`, after any old titles that lie in front of it. */
function afterOldTitles(file: MediaFile, movie: Movie, data: Place): number {
  let end = data.bodyStart;
  for (const sample of movie.titleSamples(file.path)) if (sample.start === end) end = sample.end;
  const isInTheWay = (offset: number): boolean => offset >= data.bodyStart && offset < end;
  const overlaps =
    end > data.end || movie.otherTracks.some((track) => chunkOffsetsOf(track).some(isInTheWay));
  return overlaps ? data.bodyStart : end;
}

/** An edit list can change what is played without changing the data. */
function sound(file: MediaFile, places: Place[], movie: Movie): Piece[] | undefined {
  if (find(movie.box, 'mvex')) return undefined;
  const data = places.filter(({ type }) => type === 'mdat');
  return [
    ...movie.otherTracks.flatMap((track) => [bodyOf(track, 'edts'), bodyOf(track, 'mdia/minf/stbl/stts')]),
    ...data.map((place) => ({
      start: afterOldTitles(file, movie, place),
      end: Math.min(place.end, file.size),
    })),
  ];
}

/**
 * The titles go at the front of the first `mdat` box after the index, or in a new one, so that a player
 * that streams the file meets them first. Titles from an earlier run are dropped from the same place.
 */
async function rewrite(
  file: MediaFile,
  places: Place[],
  movie: Movie,
  embedded: Embedded,
  append: Append,
): Promise<void> {
  const index = places.find(({ type }) => type === 'moov')!;
  if (places.some(({ type, end }) => type === 'mdat' && end > file.size))
    throw file.damaged('it ends too soon');
  const none = { type: 'mdat', start: index.end, bodyStart: index.end, end: index.end };
  const data = places.find(({ type, start }) => type === 'mdat' && start >= index.end) ?? none;
  const keptFrom = afterOldTitles(file, movie, data);

  const samples = embedded.chapters.map(({ title }) => encodeTitle(title));
  const titles = Buffer.concat(samples);
  const dataBytes = titles.length + data.end - keptFrom;
  const dataHeader = dataBytes ? boxHeader('mdat', dataBytes) : Buffer.alloc(0);
  const wide = file.size + titles.length + GROWTH_BYTES > MAX_32_BITS;

  const draft = movie.withChapters(embedded, samples, { move: () => 0, titlesAt: 0, wide });
  const indexGrowth = draft.bytes.length - (index.end - index.start);
  const titlesAt = data.start + indexGrowth + dataHeader.length;
  const move = (offset: number): number => {
    if (offset >= keptFrom) return titlesAt + titles.length + offset - keptFrom;
    return offset >= index.end ? offset + indexGrowth : offset;
  };
  await append(
    { start: 0, end: index.start },
    movie.withChapters(embedded, samples, { move, titlesAt, wide }).bytes,
    { start: index.end, end: data.start },
    dataHeader,
    titles,
    { start: keptFrom, end: file.size },
  );
}

/** M4A, M4B, MP4 or MOV, with chapters both as a QuickTime text track and as Nero's list. */
export const openMp4: OpenContainer = async (file) => {
  // Text such as "The free" is no box: only the media's own can be so large.
  if (!/^(\0...(ftyp|moov|wide|free)|....mdat)/s.test(await file.text(0, 8))) return undefined;
  const places = await findBoxes(file);
  const index = places.find(({ type }) => type === 'moov');
  if (!index) throw file.damaged('its index is missing');
  const movie = new Movie(parseBoxes(await file.read(index.start, index.end - index.start))[0]!);
  return {
    read: () => read(file, movie),
    duration: async () => movie.timing.duration / movie.timing.timescale || undefined,
    sound: () => sound(file, places, movie),
    fit: (chapters, task) => fit(file, movie, chapters, task),
    rewrite: (embedded, append) => rewrite(file, places, movie, embedded, append),
  };
};
