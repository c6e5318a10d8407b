import { resolve } from 'node:path';
import { episodeStem } from '../../files/episodes.ts';
import { isMedia } from '../../pipeline/transcriber.ts';

/** The files of an episode, by absolute path. Media with no `transcript` uses any that lies beside it. */
export interface EpisodePaths {
  stem: string;
  media?: string;
  transcript?: string;
  /** Default: `<stem>.chapters.json`. */
  chapters?: string;
}

/** A recording or a transcript, and where its other files are unless they lie beside it. */
export interface GivenFile {
  path: string;
  transcript?: string;
  chapters?: string;
}

export async function pathsOf(file: GivenFile): Promise<EpisodePaths> {
  const path = resolve(file.path);
  const [transcript, chapters] = [file.transcript, file.chapters].map((other) => other && resolve(other));
  const stem = episodeStem(path);
  return (await isMedia(path))
    ? { stem, media: path, transcript, chapters }
    : { stem, transcript: path, chapters };
}
