import { stat } from 'node:fs/promises';
import { basename, dirname, relative, resolve } from 'node:path';
import { SegueError } from '../../core/errors.ts';
import { digest } from '../../files/digest.ts';
import { episodeStem, findEpisodes, isMediaPath, stemOf } from '../../files/episodes.ts';
import { withFile } from '../../files/file-error.ts';
import { expandWildcards } from '../../files/wildcards.ts';
import { withoutPassword } from '../../net/url.ts';
import { isWebAddress } from './flags.ts';
import { SETTINGS_FILE } from './show-settings.ts';

/** An episode that the command line names, itself or through its folder. */
export interface EpisodeInput {
  /** A path or a URL. */
  source: string;
  /** Its result's path under `--out-dir`, without an extension. */
  stem: string;
  /** Where to look for its show's settings. */
  folder?: string;
  /** Whether it was found in a folder rather than named. */
  found?: boolean;
}

/** What the command line's inputs stand for. */
export interface Inputs {
  episodes: EpisodeInput[];
  /** The folders that couldn't be read or held no episode, each with its error. They don't stop the rest. */
  faults: Map<string, unknown>;
}

/** How many letters must be added, dropped or changed to turn one word into the other. */
function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (const letter of from) {
    const above = row;
    row = [above[0]! + 1];
    for (let at = 0; at < to.length; at++) {
      row.push(Math.min(above[at]! + Number(letter !== to[at]), above[at + 1]! + 1, row[at]! + 1));
    }
  }
  return row.at(-1)!;
}

/** With a default command, a mistyped one arrives as an input. */
export async function refuseMistypedCommand(word: string, commands: string[]): Promise<void> {
  if (!/^[a-z-]+$/i.test(word) || (await stat(word).catch(() => undefined))) return;
  const distance = (command: string): number => editDistance(word.toLowerCase(), command);
  const [nearest] = commands
    .filter((command) => distance(command) <= 2)
    .sort((a, b) => distance(a) - distance(b));
  const advice = nearest ? `did you mean \`segue ${nearest}\`?` : '`segue --help` lists the commands.';
  throw new SegueError(
    nearest ? 'usage' : 'file',
    `There is no command, file or folder "${word}"; ${advice}`,
  );
}

function episodeOnWeb(url: string): EpisodeInput {
  if (!URL.canParse(url))
    throw new SegueError(
      'usage',
      `${withoutPassword(url)} is not a valid URL; check it for typing mistakes.`,
    );
  const { pathname } = new URL(url);
  if (/(\.xml|[./]rss|\/feed)\/?$/i.test(pathname))
    throw new SegueError('usage', `${withoutPassword(url)} is a feed's address; give it to \`segue feed\`.`);
  const name = stemOf(basename(pathname)).replace(/(%[\da-f]{2}|[^\w-])+/gi, '-');
  return { source: url, stem: name.replace(/^-+/, '').slice(0, 100) || 'episode' };
}

async function episodesIn(folder: string, faults: Inputs['faults']): Promise<EpisodeInput[]> {
  const stems = await findEpisodes(folder, (inner, error) => faults.set(inner, error));
  const episodes = stems.flatMap(({ stem, media, transcript }) => {
    const source = media ?? transcript;
    return source ? [{ source, stem: relative(folder, stem), folder: dirname(source), found: true }] : [];
  });
  if (episodes.length > 0) return episodes;
  const cause =
    stems.length > 0
      ? `chapter files but not their episodes; name the episodes' folder, and add --out-dir ${folder}`
      : 'no audio, video or transcript (.vtt, .srt, .transcript.json); check the path, or name the files themselves';
  throw new SegueError('input', `${folder} holds ${cause}.`);
}

function episodeInFile(path: string): EpisodeInput {
  return { source: path, stem: basename(episodeStem(path)), folder: dirname(path) };
}

/** A pattern such as `show/*` also matches transcripts, chapter files, outlines and settings. They are no episodes. */
function withoutCompanions(episodes: EpisodeInput[]): EpisodeInput[] {
  const keyOf = ({ source, stem, folder }: EpisodeInput): string =>
    folder ? resolve(folder, basename(stem)) : source;
  const recorded = new Set(episodes.filter(({ source }) => isMediaPath(source)).map(keyOf));
  const isCompanion = (episode: EpisodeInput): boolean =>
    episode.folder !== undefined &&
    !isMediaPath(episode.source) &&
    (recorded.has(keyOf(episode)) ||
      /\.(?:chapters|outline)$/i.test(episode.stem) ||
      basename(episode.source) === SETTINGS_FILE);
  const distinct = new Map(
    episodes.map((episode) => [episode.folder ? resolve(episode.source) : episode.source, episode]),
  );
  return [...distinct.values()].filter((episode) => !isCompanion(episode));
}

/** Hosts give many episodes one file name, such as `audio.mp3`, and the user can't rename those. */
function withDistinctWebStems(episodes: EpisodeInput[]): EpisodeInput[] {
  const uses = new Map<string, number>();
  for (const { stem } of episodes) uses.set(stem, (uses.get(stem) ?? 0) + 1);
  return episodes.map((episode) =>
    episode.folder || uses.get(episode.stem) === 1
      ? episode
      : { ...episode, stem: `${episode.stem}-${digest([episode.source]).slice(0, 8)}` },
  );
}

/** Among several inputs, a missing one is left to fail as a job. It throws if no episode is found. */
export async function findInputs(given: string[]): Promise<Inputs> {
  const expanded = given.map((input) => (isWebAddress(input) ? [input] : expandWildcards(input)));
  const inputs = (await Promise.all(expanded)).flat();
  const found: EpisodeInput[][] = [];
  const faults: Inputs['faults'] = new Map();
  for (const input of inputs) {
    if (isWebAddress(input)) {
      found.push([episodeOnWeb(input)]);
      continue;
    }
    const examined = withFile('read', input, () => stat(input));
    const stats = await (inputs.length === 1 ? examined : examined.catch(() => undefined));
    try {
      found.push(stats?.isDirectory() ? await episodesIn(input, faults) : [episodeInFile(input)]);
    } catch (error) {
      faults.set(input, error);
    }
  }
  if (found.length === 0) throw [...faults.values()][0];
  const episodes = inputs.length === 1 ? found.flat() : withDistinctWebStems(withoutCompanions(found.flat()));
  return { episodes, faults };
}
