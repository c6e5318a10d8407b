import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { chapterFormat } from '../../chapters/formats.ts';
import { messageOf, SegueError } from '../../core/errors.ts';
import { type NamedOption, valueAt } from '../../core/option-schema.ts';
import { withFile } from '../../files/file-error.ts';
import { readText } from '../../files/text.ts';
import { flaggedOptions, longName, parserFor, rivalsOf } from '../option-flags.ts';
import { type ShowFlags, spokenLanguage } from './flags.ts';

export const SETTINGS_FILE = 'segue.json';

function refuse(advice: string): never {
  throw new Error(advice);
}

/** A `segue.json` may come from a stranger, so its paths must stay inside its own folder. */
async function pathWithin(text: string, folder: string): Promise<string> {
  const path = await withFile('read', resolve(folder, text), () => realpath(resolve(folder, text)));
  const within = join(await realpath(folder), sep);
  return path.startsWith(within) ? path : refuse('Give a path inside this folder.');
}

interface Setting {
  /** Where it goes among the flags. */
  name: string;
  isSwitch?: boolean;
  read(text: string, folder: string): unknown;
}

function settingFor({ name, type, file, names }: NamedOption): Setting {
  if (file)
    return { name, read: (text, folder) => (names?.includes(text) ? text : pathWithin(text, folder)) };
  return {
    name,
    isSwitch: type.json.type === 'boolean',
    read: name === 'language' ? spokenLanguage : parserFor(type),
  };
}

const keyOf = ({ flag }: NamedOption): string => longName(flag).replace(/^--(no-)?/, '');

/** By key. None says where to write or names a host, so a stranger's file can only change the chapters. */
const SETTINGS = new Map<string, Setting>([
  ['format', { name: 'format', read: (text) => chapterFormat(text).name }],
  ...flaggedOptions('show').map((option): [string, Setting] => [keyOf(option), settingFor(option)]),
]);

/** The options of a show that can't stand beside those that `flags` set. */
function barredBy(flags: ShowFlags): NamedOption[] {
  return flaggedOptions('show').filter((option) =>
    rivalsOf(option).some((name) => valueAt(flags, name) !== undefined),
  );
}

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
  const flags: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(parseObject(await readText(path), path))) {
    const setting = SETTINGS.get(flagName(key).replace(/^--/, ''));
    if (!setting) {
      throw new SegueError(
        'usage',
        `${path} can't set "${key}"; it may hold ${[...SETTINGS.keys()].join(', ')}.`,
      );
    }
    if (value === null) continue;
    try {
      if (typeof value === 'object' || (typeof value === 'boolean' && !setting.isSwitch))
        refuse('Give text or a number.');
      flags[setting.name] = await setting.read(String(value), dirname(path));
    } catch (error) {
      throw new SegueError(
        'usage',
        `"${key}" in ${path} can't be ${JSON.stringify(value)}. ${messageOf(error)}`,
      );
    }
  }
  const [one, other] = barredBy(flags)
    .filter(({ name }) => name in flags)
    .map(keyOf);
  if (one) throw new SegueError('usage', `${path} sets both "${one}" and "${other}"; remove one.`);
  return flags;
}

/** A given flag overrides its rivals too: `--chapters` and `--detail` are two answers to one question. */
export function override<Flags extends ShowFlags>(usual: ShowFlags, given: Flags): Flags {
  const barred = barredBy(given).map(({ name }) => name);
  return {
    ...Object.fromEntries(Object.entries(usual).filter(([name]) => !barred.includes(name))),
    ...given,
  };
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
