import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { chapterFormat } from '../../chapters/formats.ts';
import { messageOf, SegueError } from '../../core/errors.ts';
import { withFile } from '../../files/file-error.ts';
import { readText } from '../../files/text.ts';
import { SHORT_NAMES } from '../../speech/whisper/config.ts';
import { duration, positiveInteger } from '../flags.ts';
import { DETAILS, type ShowFlags, spokenLanguage } from './flags.ts';

export const SETTINGS_FILE = 'segue.json';

function refuse(advice: string): never {
  throw new Error(advice);
}

/** A file that travels with a show may name only what travels with it. */
async function pathWithin(text: string, folder: string): Promise<string> {
  const path = await withFile('read', resolve(folder, text), () => realpath(resolve(folder, text)));
  const within = join(await realpath(folder), sep);
  return path.startsWith(within) ? path : refuse('Give a path inside this folder.');
}

/**
 * Values go through the flags' own parsers. No setting says where to write or names a host, so a file in a
 * stranger's folder can only change how the chapters turn out.
 */
const SETTINGS: {
  [Name in keyof ShowFlags]-?: (text: string, folder: string) => ShowFlags[Name] | Promise<string>;
} = {
  format: (text) => chapterFormat(text).name,
  chapters: positiveInteger,
  detail: (text) => DETAILS.find((detail) => detail === text) ?? refuse(`Choose from ${DETAILS.join(', ')}.`),
  minLength: duration,
  language: spokenLanguage,
  hints: pathWithin,
  model: pathWithin,
  speechModel: (text, folder) => (SHORT_NAMES.includes(text) ? text : pathWithin(text, folder)),
};

const flagName = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

function parseObject(text: string, path: string): object {
  try {
    const value: unknown = JSON.parse(text);
    return value?.constructor === Object ? (value as object) : refuse('it is no object');
  } catch (error) {
    throw new SegueError(
      'usage',
      `Can't read ${path} (${messageOf(error).replace(/\s+/g, ' ')}); write JSON such as {"detail": "fine"}.`,
    );
  }
}

async function readSettings(path: string): Promise<ShowFlags> {
  const names = Object.keys(SETTINGS) as (keyof ShowFlags)[];
  const flags: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(parseObject(await readText(path), path))) {
    const name = names.find((known) => flagName(known) === flagName(key).replace(/^--/, ''));
    if (!name) {
      throw new SegueError(
        'usage',
        `${path} can't set "${key}"; it may hold ${names.map(flagName).join(', ')}.`,
      );
    }
    if (value === null) continue;
    try {
      if (typeof value !== 'string' && typeof value !== 'number') refuse('Give text or a number.');
      flags[name] = await SETTINGS[name](String(value), dirname(path));
    } catch (error) {
      throw new SegueError(
        'usage',
        `"${key}" in ${path} can't be ${JSON.stringify(value)}. ${messageOf(error)}`,
      );
    }
  }
  if (flags.chapters && flags.detail)
    throw new SegueError('usage', `${path} sets both "chapters" and "detail"; remove one.`);
  return flags;
}

/** `--chapters` and `--detail` are two answers to one question, so either overrides both. */
export function override<Flags extends ShowFlags>(usual: ShowFlags, given: Flags): Flags {
  const { chapters: _chapters, detail: _detail, ...rest } = usual;
  return { ...(given.chapters || given.detail ? rest : usual), ...given };
}

/** Reads each folder's `segue.json` once. */
export class ShowSettings {
  readonly #folders = new Map<string, ShowFlags>();

  /** What the files in `folder` and the folders above it say. The nearest wins. */
  async of(folder: string): Promise<ShowFlags> {
    const absolute = resolve(folder);
    const known = this.#folders.get(absolute);
    if (known) return known;
    const above = dirname(absolute) === absolute ? {} : await this.of(dirname(absolute));
    const path = relative('.', join(absolute, SETTINGS_FILE));
    const flags = existsSync(path) ? override(above, await readSettings(path)) : above;
    this.#folders.set(absolute, flags);
    return flags;
  }
}
