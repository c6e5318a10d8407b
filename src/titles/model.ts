import { fileURLToPath } from 'node:url';
import { SegueError } from '../core/errors.ts';
import { readText } from '../files/text.ts';
import { type Lexicon, openLexicon, type StoredLexicon } from './lexicon.ts';
import type { Forest } from './trees.ts';

export const TITLE_MODEL_PATH = fileURLToPath(new URL('../../models/titles.json', import.meta.url));
export const TITLE_MODEL_FORMAT = 'segue-titles/1';
export const CHINESE_LEXICON_PATH = fileURLToPath(
  new URL('../../models/chinese-words.json', import.meta.url),
);
export const LEXICON_FORMAT = 'segue-lexicon/1';

/** The title model's file. */
export interface StoredTitleModel {
  format: typeof TITLE_MODEL_FORMAT;
  lexicon: StoredLexicon;
  /** Scores a chapter's words. */
  keywords: Forest;
}

export interface TitleModel extends Omit<StoredTitleModel, 'lexicon'> {
  lexicon: Lexicon;
}

export function openTitleModel(stored: StoredTitleModel): TitleModel {
  return { ...stored, lexicon: openLexicon(stored.lexicon) };
}

export async function readModelFile<Stored>(path: string, format: string): Promise<Stored> {
  const text = await readText(path);
  try {
    const stored: Stored & { format?: string } = JSON.parse(text);
    if (stored.format !== format) throw new RangeError(`The format is ${stored.format}`);
    return stored;
  } catch (cause) {
    throw new SegueError('model', `${path} is damaged or from another version; install Segue again.`, {
      cause,
    });
  }
}

export async function readTitleModel(path = TITLE_MODEL_PATH): Promise<TitleModel> {
  return openTitleModel(await readModelFile<StoredTitleModel>(path, TITLE_MODEL_FORMAT));
}

export async function readChineseLexicon(): Promise<Lexicon> {
  return openLexicon(await readModelFile<StoredLexicon>(CHINESE_LEXICON_PATH, LEXICON_FORMAT));
}
