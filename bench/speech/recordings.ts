import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { replaceFile } from '../../src/files/atomic.ts';
import { execute, root } from '../support/measure.ts';

/** A recording's entry in its folder's `fragments.json`. */
export interface Fragment {
  id: string;
  title: string;
  duration: number;
  /** Where a news story's reader starts to give their name. */
  signOffStart?: number | null;
}

/** A recording to join to others. `filter` is a chain of ffmpeg's audio filters. */
export interface Part {
  path: string;
  filter?: string;
}

export async function readFragments(folder: string): Promise<Fragment[]> {
  const fragments: Fragment[] = JSON.parse(await readFile(join(folder, 'fragments.json'), 'utf8'));
  return fragments.sort((left, right) => (left.id < right.id ? -1 : 1));
}

/** Has ffmpeg write an MP3, unless an earlier run did. */
export async function makeMp3(path: string, options: string[]): Promise<string> {
  const write = async (draft: string): Promise<void> => {
    await execute(['ffmpeg', '-v', 'error', ...options, '-f', 'mp3', draft]);
  };
  if (!existsSync(path)) await replaceFile(path, write);
  return path;
}

/** Joins recordings into an MP3 as podcasters export it: 44.1 kHz mono at 96 kbit/s. */
export function joinAsMp3(parts: Part[], path: string): Promise<string> {
  const chains = parts.map(
    ({ filter = 'anull' }, index) => `[${index}]${filter},aresample=44100[part${index}];`,
  );
  const joined = `${parts.map((_, index) => `[part${index}]`).join('')}concat=n=${parts.length}:v=0:a=1`;
  const inputs = parts.flatMap((part) => ['-i', part.path]);
  const encoding = ['-ac', '1', '-b:a', '96k', '-compression_level', '7'];
  return makeMp3(path, [...inputs, '-filter_complex', chains.join('') + joined, ...encoding]);
}

/** The bundled show, with no transcript beside it. */
export function exampleShow(work: string): Promise<string> {
  return makeMp3(join(work, 'example.mp3'), ['-i', join(root, 'examples/show.mp3'), '-c', 'copy']);
}

/**
 * The last episode in `audio/talk`, or its first `minutes`, as hosts serve it: 44.1 kHz stereo at 128 kbit/s.
 * The recogniser's settings were chosen mostly on the others.
 */
export async function conversation(data: string, work: string, minutes?: number): Promise<string> {
  const folder = join(data, 'audio/talk');
  const episodes = (await readdir(folder)).filter((name) => name.endsWith('.opus')).sort();
  const input = ['-i', join(folder, episodes.at(-1)!), ...(minutes ? ['-t', `${minutes * 60}`] : [])];
  const encoding = ['-ar', '44100', '-ac', '2', '-b:a', '128k', '-compression_level', '7'];
  return makeMp3(join(work, `conversation-${minutes ?? 'whole'}.mp3`), [...input, ...encoding]);
}
