import { checkCount } from '../../core/chapter-list.ts';
import { bigEndian } from '../bytes.ts';
import type { Embedded } from '../container.ts';
import { type Box, bodyOf, box, edit, find, put } from './boxes.ts';
import { chapterTrackBox } from './chapter-track.ts';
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
  /** Where the chapters' titles start. */
  titlesAt: number;
  /** Whether places need 64 bits. */
  wide: boolean;
}

/** The `moov` box, which indexes everything else in an MP4 file. */
export class Movie {
  readonly box: Box;
  readonly timing: { timescale: number; duration: number };
  /** The text tracks that hold chapters' titles. */
  readonly titleTracks: Box[];
  readonly otherTracks: Box[];
  /** The IDs of tracks that hold chapters' pictures. */
  readonly pictureIds: number[];

  constructor(movie: Box) {
    const tracks = tracksOf(movie);
    const referenced = new Set(tracks.flatMap(chapterIdsOf));
    const holdsTitles = (track: Box): boolean =>
      referenced.has(idOf(track)) && /text|sbtl/.test(kindOf(track));
    this.box = movie;
    this.timing = timingOf(bodyOf(movie, 'mvhd'));
    this.titleTracks = tracks.filter(holdsTitles);
    this.otherTracks = tracks.filter((track) => !holdsTitles(track));
    this.pictureIds = this.otherTracks
      .filter((t) => kindOf(t) === 'vide' && referenced.has(idOf(t)))
      .map(idOf);
  }

  titleSamples(name: string): Sample[] {
    const [track] = this.titleTracks;
    if (!track) return [];
    checkCount(sampleCountOf(track), name);
    return samplesOf(track);
  }

  /** The box with these chapters in place of its own. Its size depends on no place in `layout`. */
  withChapters({ chapters, mark }: Embedded, samples: Buffer[], layout: Layout): Box {
    const { move, titlesAt: offset, wide } = layout;
    const id = Math.max(0, ...this.otherTracks.map(idOf)) + 1;
    const ids = chapters.length ? [id, ...this.pictureIds] : this.pictureIds;
    const tracks = this.otherTracks.map((track) => moveChunks(this.#pointAt(track, ids), move, wide));
    if (chapters.length) {
      tracks.push(
        chapterTrackBox({
          id,
          name: mark ?? 'Chapters',
          chapters,
          samples,
          offset,
          wide,
          movie: this.timing,
        }),
      );
    }
    // The header ends with the next free track ID.
    const header = box('mvhd', bodyOf(this.box, 'mvhd').subarray(0, -4), bigEndian(4, [id + 1]));
    const userData = edit(find(this.box, 'udta') ?? box('udta'), [], (items) =>
      put(items, 'chpl', neroBox(chapters)),
    );
    return edit(this.box, [], (children) => {
      const first = children.findIndex(({ type }) => type === 'trak');
      const all = put(children, 'trak', undefined).toSpliced(first, 0, ...tracks);
      return put(put(all, 'mvhd', header), 'udta', userData.body.length ? userData : undefined);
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
