import { fileURLToPath } from 'node:url';
import { SegueError } from '../core/errors.ts';
import { readText } from '../files/text.ts';
import { type Lexicon, openLexicon, type StoredLexicon } from './lexicon.ts';
import type { Forest } from './trees.ts';

export const TITLE_MODEL_PATH = fileURLToPath(new URL('../../models/titles.json', import.meta.url));
export const TITLE_MODEL_FORMAT = 'segue-titles/1';

/** The title model's file. */
export interface StoredTitleModel {
  format: typeof TITLE_MODEL_FORMAT;
  lexicon: StoredLexicon;
  /** Scores a chapter's words. */
  keywords: Forest;
  /** Scores whole titles. */
  ranker: Forest;
}

export interface TitleModel extends Omit<StoredTitleModel, 'lexicon'> {
  lexicon: Lexicon;
}

export function openTitleModel(stored: StoredTitleModel): TitleModel {
  return { ...stored, lexicon: openLexicon(stored.lexicon) };
}

export async function readTitleModel(path = TITLE_MODEL_PATH): Promise<TitleModel> {
  const text = await readText(path);
  try {
    const stored: StoredTitleModel = JSON.parse(text);
    if (stored.format !== TITLE_MODEL_FORMAT) throw new RangeError(`The format is ${stored.format}`);
    return openTitleModel(stored);
  } catch (cause) {
    throw new SegueError('model', `${path} is damaged or from another version; install Segue again.`, {
      cause,
    });
  }
}
