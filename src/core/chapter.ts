/** Parts of a show that listeners may want to skip. */
export type ChapterKind = 'advert' | 'intro' | 'credits';

/** A titled part of an episode. Times are seconds. */
export interface Chapter {
  start: number;
  /** Where it is absent, the chapter runs to the next one or to the episode's end. */
  end?: number;
  title: string;
  /** Absent for an ordinary topic. */
  kind?: ChapterKind;
  /** One line on what the chapter is about. */
  summary?: string;
  /** Phrases that the chapter says and dwells on, best first. */
  keywords?: string[];
  url?: string;
  /** A picture's URL. A picture that was embedded in a media file is a `data:` URL. */
  image?: string;
  /** Left out of a player's table of contents, so no topic of its own. */
  hidden?: boolean;
  /** How sure Segue is, from 0 to 1, that a chapter starts here. Only on chapters that it placed. */
  confidence?: number;
  /** How likely, from 0 to 1, the title is fit to publish as it is. Only on titles that Segue wrote. */
  titleConfidence?: number;
}

/** A place where a chapter could start. */
export interface Candidate {
  start: number;
  /** From 0 to 1. */
  confidence: number;
}

/** An episode's chapters, as chapter files and media tags hold them. */
export interface ChapterList {
  /** In order of their starts. */
  chapters: Chapter[];
  /** The likeliest starts that Segue didn't take, best first: where to look for a missing chapter. */
  leftOut?: Candidate[];
  /** The episode's length in seconds, where it is known. */
  duration?: number;
  /** Segue made these chapters and no person has reviewed them. Training skips such lists. */
  generated?: boolean;
  /** A person has edited them in the editor, and not approved them. Training skips such lists too. */
  inReview?: boolean;
  /** The starts only stand for positions in a text that had no times. */
  untimed?: boolean;
}
