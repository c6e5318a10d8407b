import type { Chapter } from '../core/chapter.ts';
import type { Task } from '../core/task.ts';
import type { Span } from '../core/time.ts';
import type { MediaFile, Piece } from './media-file.ts';

/** A field that another program wrote and Segue has no use for, such as an ID3 sub-frame. */
export interface ForeignField {
  /** The container's name for it. */
  id: string;
  body: Buffer;
  /** The link or picture that it holds, if it is the chapter's own with a caption. It goes when that does. */
  captions?: string;
}

export interface EmbeddedChapter extends Chapter {
  foreign?: ForeignField[];
}

/** Chapters as they stand in a media file. */
export interface Embedded {
  chapters: EmbeddedChapter[];
  /** Those of the list as a whole. */
  foreign?: ForeignField[];
  /** A short ASCII text that Segue leaves beside chapters that it generated. */
  mark?: string;
}

/** Adds pieces to the end of the file being written. */
export type Append = (...pieces: Piece[]) => Promise<void>;

/** A stretch of the media that becomes a file, numbered from 1. The last one's end may be infinite. */
export interface Part extends Span {
  title: string;
  number: number;
  count: number;
}

/** Cuts one media file into parts of the same kind, without re-encoding. */
export interface Cutter {
  /** The usual one for the kind, with its dot. */
  extension: string;
  duration: number;
  cut(part: Part, path: string): Promise<void>;
}

/** One kind of media file, opened. */
export interface Container {
  /** What messages call the kind. */
  name: string;
  read(): Promise<Embedded>;
  /** The audio's length in seconds, where it can be told without decoding. */
  duration(): Promise<number | undefined>;
  /** All that decides how it sounds, without its tags. Absent where the two can't be told apart. */
  sound(): Piece[] | undefined;
  /** What this container would hold of `chapters`, which is what `read` must then give back. */
  fit(chapters: Chapter[], task: Task): Chapter[] | Promise<Chapter[]>;
  /** Writes the whole file again, with these chapters in place of its own. */
  rewrite(embedded: Embedded, append: Append): Promise<void>;
  /** The IDs of video tracks that only hold chapters' pictures. */
  pictureTrackIds?: number[];
  /** Present where there is a quicker way than the one that serves every kind. */
  openCutter?(task: Task): Promise<Cutter>;
}

/** Returns nothing for a file of another kind. */
export type OpenContainer = (file: MediaFile) => Promise<Container | undefined>;
