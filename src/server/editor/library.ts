import type { IncomingMessage } from 'node:http';
import { dirname, sep } from 'node:path';
import { Refusal } from '../problems.ts';
import { Turns } from '../turns.ts';
import { type EpisodeServices, LibraryEpisode } from './episode.ts';
import { type GivenFile, pathsOf } from './episode-paths.ts';
import { Inbox } from './inbox.ts';
import type { Playback } from './playback.ts';
import { MAX_COPIES } from './playback-copies.ts';
import type { Library as Listing, Episode as Summary } from './schemas.ts';

export interface LibraryOptions {
  /** Looks for the episodes that the editor was given. It is called for each listing, so new files show. */
  find: () => Promise<GivenFile[]>;
  /** Where dropped files are kept, with their chapters. */
  inbox: string;
}

const natural = new Intl.Collator('en', { numeric: true });

/** The order in which to work through episodes. */
function byNeed(a: Summary, b: Summary): number {
  const rank = ({ status, certainty }: Summary): number => (status === 'reviewed' ? 3 : (certainty ?? 2));
  return rank(a) - rank(b) || natural.compare(a.folder, b.folder) || natural.compare(a.name, b.name);
}

/** How many folders, from the top, all of `paths` share. */
function sharedDepth(paths: string[]): number {
  const [first = [], ...others] = paths.map((path) => dirname(path).split(sep));
  const depth = first.findIndex((name, index) => others.some((other) => other[index] !== name));
  return depth < 0 ? first.length : depth;
}

/** The episodes that the editor was given or had dropped on it. Requests name them by id, never by a path. */
export class Library {
  readonly #find: LibraryOptions['find'];
  readonly #inbox: Inbox;
  readonly #services: EpisodeServices;
  /** A scan that began before a drop must not end after that drop's own, and lose it. */
  readonly #scans = new Turns();
  /** By the files that they come from, so that an episode keeps its analysis from one listing to the next. */
  #byFiles = new Map<string, LibraryEpisode>();
  #byId = new Map<string, LibraryEpisode>();
  #depth = 0;
  #playing: LibraryEpisode[] = [];

  constructor({ find, inbox }: LibraryOptions, services: EpisodeServices) {
    this.#find = find;
    this.#inbox = new Inbox(inbox);
    this.#services = services;
  }

  /** Looks at the folders again. Returns the episodes that the editor was given. */
  scan(): Promise<LibraryEpisode[]> {
    return this.#scans.run(() => this.#scan());
  }

  async #scan(): Promise<LibraryEpisode[]> {
    const given = await this.#find();
    const dropped = (await this.#inbox.episodes()).map((path) => ({ path }));
    const byFiles = new Map<string, LibraryEpisode>();
    for (const file of [...dropped, ...given]) {
      const key = JSON.stringify(file);
      byFiles.set(key, this.#byFiles.get(key) ?? new LibraryEpisode(await pathsOf(file), this.#services));
    }
    this.#byFiles = byFiles;
    const episodes = [...byFiles.values()];
    this.#byId = new Map(episodes.map((episode) => [episode.id, episode]));
    this.#depth = sharedDepth(
      episodes.flatMap(({ paths: { stem } }) => (this.#inbox.holds(stem) ? [] : stem)),
    );
    return given.map((file) => byFiles.get(JSON.stringify(file))!);
  }

  get(id: string): LibraryEpisode {
    const episode = this.#byId.get(id);
    if (episode) return episode;
    throw new Refusal(404, 'not-found', "This server wasn't given that episode; name it to segue review.");
  }

  async list(): Promise<Listing> {
    await this.scan();
    const episodes: Summary[] = [];
    for (const episode of this.#byId.values()) episodes.push(await this.summarise(episode));
    return { episodes: episodes.sort(byNeed), inbox: this.#inbox.folder };
  }

  async summarise(episode: LibraryEpisode): Promise<Summary> {
    const { stem } = episode.paths;
    const dropped = this.#inbox.holds(stem);
    const depth = dropped ? this.#inbox.folder.split(sep).length : this.#depth;
    return { ...(await episode.summary()), dropped, folder: dirname(stem).split(sep).slice(depth).join('/') };
  }

  /** An episode's playback copy, for which the one used longest ago may make room. */
  playback(episode: LibraryEpisode): Playback {
    const { playback } = episode;
    this.#playing = [episode, ...this.#playing.filter((other) => other !== episode)];
    for (const other of this.#playing.splice(MAX_COPIES)) void other.closePlayback();
    return playback;
  }

  async receive(request: IncomingMessage, maxBytes: number): Promise<LibraryEpisode> {
    const stem = await this.#inbox.receive(request, maxBytes);
    await this.scan();
    return this.get(LibraryEpisode.idOf({ stem }));
  }

  /** Deletes a dropped episode, unless it has chapters. */
  async remove(episode: LibraryEpisode): Promise<Summary> {
    const summary = await this.summarise(episode);
    if (!summary.dropped || summary.status !== 'new') {
      throw new Refusal(409, 'exists', 'Only a dropped episode with no saved chapters can be removed here.');
    }
    await episode.close();
    await this.#inbox.remove(episode.input);
    await this.scan();
    return summary;
  }

  async dispose(): Promise<void> {
    await Promise.all(this.#playing.map((episode) => episode.closePlayback()));
  }
}
