import type { Tokeniser } from '../../nn/tokeniser.ts';
import type { Steering } from '../request.ts';
import { END } from './t5.ts';

/** A place in the tree that spells the allowed words token by token. */
export interface Branch {
  /** By a token's place in the vocabulary's `ids`. */
  next: Map<number, Branch>;
  /** The word that is whole here. */
  word?: string;
  /** The bonus of that word, and the greatest of any word that passes through here. */
  bonus: number;
  promise: number;
}

/** What the generator may write for one chapter. */
export interface Vocabulary extends Pick<Steering, 'joint'> {
  /** The tokens that it chooses among: `END`, then `MARKS`, then those of the words. */
  ids: number[];
  root: Branch;
}

export const MARKS = [',', ':', '?'] as const;

function newBranch(): Branch {
  return { next: new Map(), bonus: 0, promise: 0 };
}

export function buildVocabulary({ words, joint }: Steering, tokeniser: Tokeniser): Vocabulary {
  const places = new Map(
    [END, ...MARKS.map((mark) => tokeniser.idOf(mark)!)].map((id, place) => [id, place]),
  );
  const root = newBranch();
  for (const [word, bonus] of words) {
    let branch = root;
    for (const id of tokeniser.tokenise(` ${word}`)) {
      if (!places.has(id)) places.set(id, places.size);
      const place = places.get(id)!;
      if (!branch.next.has(place)) branch.next.set(place, newBranch());
      branch = branch.next.get(place)!;
      branch.promise = Math.max(branch.promise, bonus);
    }
    if (branch !== root && !branch.word) Object.assign(branch, { word, bonus });
  }
  return { ids: [...places.keys()], root, joint };
}
