import type { Append, Embedded, OpenContainer } from '../container.ts';
import type { MediaFile, Piece } from '../media-file.ts';
import { bodyOf, boxHeader, find, findBoxes, MAX_32_BITS, type Place, parseBoxes, sizeOf } from './boxes.ts';
import { encodeChapters, fitChapters, readMovieChapters } from './chapters.ts';
import { Movie } from './movie.ts';
import { chunkOffsetsOf, idOf, type Sample } from './tracks.ts';

/** More than the tables of the chapter tracks and the headers around them can add to a file. */
const GROWTH_BYTES = 2 ** 20;

/** Where the media starts in `data`, after any of the `old` samples that lie in front of it. */
function afterSamples(old: Sample[], movie: Movie, data: Place): number {
  let end = data.bodyStart;
  for (const sample of old) if (sample.start === end) end = sample.end;
  const isInTheWay = (offset: number): boolean => offset >= data.bodyStart && offset < end;
  const overlaps =
    end > data.end || movie.otherTracks.some((track) => chunkOffsetsOf(track).some(isInTheWay));
  return overlaps ? data.bodyStart : end;
}

/** An edit list can change what is played without changing the data. */
function sound(file: MediaFile, places: Place[], movie: Movie): Piece[] | undefined {
  if (find(movie.box, 'mvex')) return undefined;
  const data = places.filter(({ type }) => type === 'mdat');
  const chapters = [...movie.titleSamples(file.path), ...movie.pictureSamples(file.path)];
  return [
    ...movie.otherTracks.flatMap((track) => [bodyOf(track, 'edts'), bodyOf(track, 'mdia/minf/stbl/stts')]),
    ...data.map((place) => ({
      start: afterSamples(chapters, movie, place),
      end: Math.min(place.end, file.size),
    })),
  ];
}

/**
 * The chapters' samples go at the front of the first `mdat` box after the index, or in a new one, so that a
 * player that streams the file meets them first. Those of an earlier run are dropped from the same place.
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

  const { samples, bytes } = await encodeChapters(file, movie, embedded);
  const replaced = [
    ...movie.titleSamples(file.path),
    ...(samples.pictures ? movie.pictureSamples(file.path) : []),
  ];
  const keptFrom = afterSamples(replaced, movie, data);
  const dataBytes = bytes.length + data.end - keptFrom;
  const dataHeader = dataBytes ? boxHeader('mdat', dataBytes) : Buffer.alloc(0);
  const wide = file.size + bytes.length + GROWTH_BYTES > MAX_32_BITS;

  const draft = movie.withChapters(samples, { move: () => 0, samplesAt: 0, wide });
  const indexGrowth = sizeOf(draft) - (index.end - index.start);
  const samplesAt = data.start + indexGrowth + dataHeader.length;
  const move = (offset: number): number => {
    if (offset >= keptFrom) return samplesAt + bytes.length + offset - keptFrom;
    return offset >= index.end ? offset + indexGrowth : offset;
  };
  await append(
    { start: 0, end: index.start },
    ...movie.withChapters(samples, { move, samplesAt, wide }).pieces,
    { start: index.end, end: data.start },
    dataHeader,
    bytes,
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
    name: 'MP4',
    pictureTrackIds: movie.pictureTracks.map(idOf),
    read: () => readMovieChapters(file, movie),
    duration: async () => movie.timing.duration / movie.timing.timescale || undefined,
    sound: () => sound(file, places, movie),
    fit: (chapters, task) => fitChapters(file, movie, chapters, task),
    rewrite: (embedded, append) => rewrite(file, places, movie, embedded, append),
  };
};
