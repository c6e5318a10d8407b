import { picker } from './picker/picker.ts';
import type { Titler } from './titler.ts';
import { writer } from './writer/writer.ts';

/** Best first. The last writes every language. */
export const TITLERS: readonly Titler[] = [writer, picker];

export function titlerFor(language = 'en'): Titler {
  return TITLERS.find((titler) => titler.writes(language))!;
}
