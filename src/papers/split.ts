import type { Example } from '../core/episode.ts';
import type { Random } from '../core/random.ts';

export interface Split<Episode = Example> {
  training: Episode[];
  validation: Episode[];
  test: Episode[];
  /** Where the training episodes are joined stories: the same stories, in other shows and orders. */
  joinAnew?(random: Random): Episode[];
}
