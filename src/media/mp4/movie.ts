import type { Chapter } from '../../core/chapter.ts';
import { checkCount } from '../../core/chapter-list.ts';
import { bigEndian } from '../bytes.ts';
import { type Box, bodyOf, box, edit, find, put } from './boxes.ts';
import { type ChapterTrack, chapterTrackBox } from './chapter-track.ts';
import { neroBox } from './nero.ts';
import {
  chapterIdsOf,
  idOf,
  kindOf,
  moveChunks,
  type Sample,
  sampleCountOf,
  samplesOf,
  timingOf,
  tracksOf,
} from './tracks.ts';

/** Where things will be in the new file. */
export interface Layout {
  /** The new place of a byte of the old file. */
  move(offset: number): number;
  /** Where the chapters' samples start. */
  samplesAt: number;
  /** Whether places need 64 bits. */
  wide: boolean;
}

/** Chapters as samples, whose offsets count from the first. */
export interface ChapterSamples {
  chapters: Chapter[];
  mark?: string;
  titles: ChapterTrack['samples'];
  /** Absent where the old pictures stay. */
  pictures?: ChapterTrack['samples'];
}

function samplesOfFirst([track]: Box[], name: string): Sample[] {
  if (!track) return [];
  checkCount(sampleCountOf(track), name);
  return samplesOf(track);
}

/** The `moov` box, which indexes everything else in an MP4 file. */
export class Movie {
  readonly box: Box;
  readonly timing: { timescale: number; duration: number };
  /** The text tracks that hold chapters' titles. */
  readonly titleTracks: Box[];
  /** The video tracks that hold chapters' pictures. */
  readonly pictureTracks: Box[];
  readonly otherTracks: Box[];

  constructor(movie: Box) {
    const tracks = tracksOf(movie);
    const referenced = new Set(tracks.flatMap(chapterIdsOf));
    const ofChapters = (kind: RegExp): Box[] =>
      tracks.filter((track) => referenced.has(idOf(track)) && kind.test(kindOf(track)));
    this.box = movie;
    this.timing = timingOf(bodyOf(movie, 'mvhd'));
    this.titleTracks = ofChapters(/text|sbtl/);
    this.pictureTracks = ofChapters(/vide/);
    this.otherTracks = tracks.filter(
      (track) => ![...this.titleTracks, ...this.pictureTracks].includes(track),
    );
  }

  titleSamples(name: string): Sample[] {
    return samplesOfFirst(this.titleTracks, name);
  }

  pictureSamples(name: string): Sample[] {
    return samplesOfFirst(this.pictureTracks, name);
  }

  /** Apple's tools, and those that follow them, keep links in a second text track. Subtitles have more samples. */
  linkSamples(name: string): Sample[] {
    const most = 2 * this.titleSamples(name).length;
    return [...this.titleTracks.slice(1), ...this.otherTracks]
      .filter((track) => kindOf(track) === 'text' && sampleCountOf(track) <= most)
      .flatMap(samplesOf);
  }

  /** The box with these chapters in place of its own. Its size depends on no place in `layout`. */
  withChapters({ chapters, mark, titles, pictures }: ChapterSamples, { move, samplesAt, wide }: Layout): Box {
    const keptPictures = pictures ? [] : this.pictureTracks;
    const kept = [...this.otherTracks, ...keptPictures];
    const firstId = Math.max(0, ...kept.map(idOf)) + 1;
    const added = [
      { name: 'Chapter pictures', samples: pictures ?? [] },
      { name: mark ?? 'Chapters', samples: titles },
    ]
      .filter(({ samples }) => samples.length > 0)
      .map(
        ({ name, samples }, index): ChapterTrack => ({
          id: firstId + index,
          name,
          samples: samples.map((sample) => ({ ...sample, offset: samplesAt + sample.offset })),
          wide,
          movie: this.timing,
        }),
      );
    // Readers take the first track that is named for the titles.
    const ids = [...added.map(({ id }) => id).reverse(), ...keptPictures.map(idOf)];
    const tracks = [
      ...kept.map((track) =>
        moveChunks(this.#pointAt(track, keptPictures.includes(track) ? [] : ids), move, wide),
      ),
      ...added.map(chapterTrackBox),
    ];
    // The header ends with the next free track ID.
    const header = box(
      'mvhd',
      bodyOf(this.box, 'mvhd').subarray(0, -4),
      bigEndian(4, [firstId + added.length]),
    );
    const userData = edit(find(this.box, 'udta') ?? box('udta'), [], (items) =>
      put(items, 'chpl', neroBox(chapters)),
    );
    return edit(this.box, [], (children) => {
      const first = children.findIndex(({ type }) => type === 'trak');
      const all = put(children, 'trak', undefined).toSpliced(first, 0, ...tracks);
      return put(put(all, 'mvhd', header), 'udta', userData.children!.length ? userData : undefined);
    });
  }

  /** Names the chapter tracks in a sound track, or in a silent film's video track. */
  #pointAt(track: Box, ids: number[]): Box {
    const kind = this.otherTracks.some((other) => kindOf(other) === 'soun') ? 'soun' : 'vide';
    const chapters = kindOf(track) === kind && ids.length ? box('chap', bigEndian(4, ids)) : undefined;
    const references = edit(find(track, 'tref') ?? box('tref'), [], (items) => put(items, 'chap', chapters));
    return edit(track, [], (parts) =>
      put(parts, 'tref', references.body.length ? references : undefined, 'mdia'),
    );
  }
}
