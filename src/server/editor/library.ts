import { readdir, rename } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { basename, extname, join, resolve, sep } from 'node:path';
import { episodeStem, isMediaPath } from '../../files/episodes.ts';
import { makeScratchFolder, removeScratchFolder } from '../../files/scratch.ts';
import { Refusal } from '../problems.ts';
import { receiveFiles } from '../upload.ts';
import { Episode, type EpisodeServices, type Source } from './episode.ts';
import type { Playback } from './playback.ts';
import { MAX_COPIES } from './playback-copies.ts';
import type { Library as Listing, Episode as Summary } from './schemas.ts';

export const EPISODE_PARTS = {
  file: 'Audio, video or a transcript.',
  transcript: 'A transcript of the audio, which spares speech recognition.',
};

export interface LibraryOptions {
  /** A recording or a transcript for each episode, and its chapter file unless that lies beside it. */
  files: { path: string; chapters?: string }[];
  /** A transcript for the one recording. */
  transcript?: string;
  /** Where dropped files are kept, with their chapters. It is made on the first drop. */
  inbox: string;
}

function sourceOf(path: string, transcript?: string): Source {
  const stem = episodeStem(path);
  return isMediaPath(path) ? { stem, media: path, transcript } : { stem, transcript: path };
}

/** The episodes that the editor was given. Requests name them by id, so no request names a path. */
export class Library {
  readonly #episodes = new Map<string, Episode>();
  readonly #services: EpisodeServices;
  readonly #inbox: string;
  /** Stems given to uploads, whose files may not be in place yet. */
  readonly #claimed: string[] = [];
  #playing: Episode[] = [];

  constructor({ files, transcript, inbox }: LibraryOptions, services: EpisodeServices) {
    this.#inbox = resolve(inbox);
    this.#services = services;
    for (const { path, chapters } of files) {
      const source = sourceOf(resolve(path), transcript && resolve(transcript));
      this.#add({ ...source, chapters: chapters && resolve(chapters) });
    }
  }

  get episodes(): Episode[] {
    return [...this.#episodes.values()];
  }

  get(id: string): Episode {
    const episode = this.#episodes.get(id);
    if (episode) return episode;
    throw new Refusal(404, 'not-found', "This server wasn't given that episode; name it to segue review.");
  }

  async list(): Promise<Listing> {
    const episodes: Summary[] = [];
    for (const episode of this.episodes) episodes.push(await this.summarise(episode));
    return { episodes, inbox: this.#inbox };
  }

  async summarise(episode: Episode): Promise<Summary> {
    return { ...(await episode.summary()), dropped: episode.source.stem.startsWith(this.#inbox + sep) };
  }

  /** An episode's playback copy, for which the one used longest ago may make room. */
  playback(episode: Episode): Playback {
    const { playback } = episode;
    this.#playing = [episode, ...this.#playing.filter((other) => other !== episode)];
    for (const other of this.#playing.splice(MAX_COPIES)) void other.closePlayback();
    return playback;
  }

  /** Keeps an upload in the inbox, under a stem that nothing there has yet. */
  async receive(request: IncomingMessage, maxBytes: number): Promise<Episode> {
    const folder = await makeScratchFolder(this.#inbox);
    try {
      const { file, transcript } = await receiveFiles(request, EPISODE_PARTS, folder, maxBytes);
      const stem = await this.#freeStem(basename(episodeStem(file)));
      const keep = async (path: string): Promise<string> => {
        // A plain .json could be anything, and would not be found as a transcript next time.
        const target = stem + extname(path).replace(/^\.json$/i, '.transcript.json');
        await rename(path, target);
        return target;
      };
      const spoken =
        transcript && isMediaPath(file) && !isMediaPath(transcript) ? await keep(transcript) : undefined;
      return this.#add(sourceOf(await keep(file), spoken));
    } finally {
      await removeScratchFolder(folder);
    }
  }

  async dispose(): Promise<void> {
    await Promise.all(this.#playing.map((episode) => episode.closePlayback()));
  }

  #add(source: Source): Episode {
    const episode = new Episode(source, this.#services);
    this.#episodes.set(episode.id, episode);
    return episode;
  }

  async #freeStem(name: string): Promise<string> {
    const taken = (await readdir(this.#inbox))
      .concat(this.#claimed)
      .map((entry) => `${entry.toLowerCase()}.`);
    let stem = name;
    for (let copy = 2; taken.some((entry) => entry.startsWith(`${stem.toLowerCase()}.`)); copy++) {
      stem = `${name} (${copy})`;
    }
    this.#claimed.push(stem);
    return join(this.#inbox, stem);
  }
}
