// Beam search over the titles that a chapter's vocabulary can spell.
import { row } from '../../nn/tensor.ts';
import { best } from '../counts.ts';
import { englishStem } from '../lexicon.ts';
import { TITLE_WORDS } from '../request.ts';
import type { Grow, Growth } from './graphs.ts';
import { START } from './t5.ts';
import { type Branch, MARKS, type Vocabulary } from './vocabulary.ts';
import { FUNCTION_WORDS } from './words.ts';

/** A whole title. */
export interface Written {
  words: string[];
  /** For each word, the mark after it, or ''. */
  marks: string[];
  logChance: number;
}

/** A title so far: its whole words, the word that it is in, and its newest token. */
interface Beam extends Written, Growth {
  branch: Branch;
}

const MOST_TOKENS = 22;
/** The place of `END` in a vocabulary. The marks follow it. */
const ENDING = 0;

/** The stems that say what a title is about. */
export function topicStems(words: readonly string[]): string[] {
  return words.filter((word) => !FUNCTION_WORDS.has(word)).map((word) => englishStem(word.toLowerCase()));
}

/** The beam's words with the one that it has just spelt, unless that is unfinished or a repeat. */
function closeWord({ words, marks, branch: { word } }: Beam): Pick<Written, 'words' | 'marks'> | undefined {
  if (!word || word === words.at(-1)) return undefined;
  const stems = topicStems([...words, word]);
  return new Set(stems).size === stems.length
    ? { words: [...words, word], marks: [...marks, ''] }
    : undefined;
}

function canPause(words: readonly string[]): boolean {
  return !FUNCTION_WORDS.has(words.at(-1)!) && !words.at(-1)!.endsWith("'s");
}

/** Keeps the likeliest beams that it is offered. */
class Frontier {
  readonly beams: Beam[] = [];
  readonly #width: number;
  /** What a beam must beat. */
  floor = -Infinity;

  constructor(width: number) {
    this.#width = width;
  }

  offer(beam: Beam): void {
    this.beams.splice(this.beams.findLastIndex(({ logChance }) => logChance >= beam.logChance) + 1, 0, beam);
    this.beams.length = Math.min(this.beams.length, this.#width);
    if (this.beams.length === this.#width) this.floor = this.beams.at(-1)!.logChance;
  }
}

/** Offers each token that may follow a beam, and returns the title if it may end here. */
function extend(
  beam: Beam,
  parent: number,
  chances: Float32Array,
  { ids, root }: Vocabulary,
  frontier: Frontier,
): Written | undefined {
  const follow = (text: Pick<Written, 'words' | 'marks'>, next: Iterable<[number, Branch]>): void => {
    for (const [place, branch] of next) {
      const logChance = beam.logChance + chances[place]!;
      if (logChance > frontier.floor) frontier.offer({ ...text, logChance, branch, parent, id: ids[place]! });
    }
  };
  const ended = ({ words, marks }: Pick<Written, 'words' | 'marks'>): Written => ({
    words,
    marks,
    logChance: beam.logChance + chances[ENDING]!,
  });
  if (beam.marks.at(-1) === '?') return ended(beam);
  follow(beam, beam.branch.next);
  const closed = closeWord(beam);
  if (!closed) return undefined;

  const { words, marks } = closed;
  const hasRoom = words.length < TITLE_WORDS.most;
  if (hasRoom) follow(closed, root.next);
  if (!canPause(words)) return undefined;
  const isEnough = words.length >= TITLE_WORDS.fewest;
  MARKS.forEach((mark, index) => {
    if (mark === '?' ? isEnough : hasRoom)
      follow({ words, marks: marks.with(-1, mark) }, [[ENDING + 1 + index, root]]);
  });
  return isEnough ? ended(closed) : undefined;
}

/** The likeliest `count` titles that `width` beams find, best first. */
export async function searchTitles(
  grow: Grow,
  vocabulary: Vocabulary,
  { width, count }: { width: number; count: number },
): Promise<Written[]> {
  let beams: Beam[] = [{ words: [], marks: [], logChance: 0, branch: vocabulary.root, id: START }];
  let titles: Written[] = [];
  for (let step = 0, grown = 0; step < MOST_TOKENS && beams.length > 0; step++) {
    const chances = await grow(beams);
    const frontier = new Frontier(width);
    const ended = beams.flatMap(
      (beam, index) => extend(beam, grown + index, row(chances, index), vocabulary, frontier) ?? [],
    );
    grown += beams.length;
    titles = best([...titles, ...ended], count, ({ logChance }) => logChance);
    // A title only gets less likely as it grows.
    beams = frontier.beams.filter(({ logChance }) => logChance > (titles[count - 1]?.logChance ?? -Infinity));
  }
  return titles;
}
