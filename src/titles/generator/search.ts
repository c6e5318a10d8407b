// Beam search over the titles that a chapter's vocabulary can spell.
import { row } from '../../nn/tensor.ts';
import { best } from '../counts.ts';
import { englishStem } from '../lexicon.ts';
import { TITLE_WORDS, type Written } from '../request.ts';
import type { Grow, Growth } from './graphs.ts';
import { START } from './t5.ts';
import { type Branch, MARKS, type Vocabulary } from './vocabulary.ts';
import { FUNCTION_WORDS } from './words.ts';

/** Whole words, and the sum of their bonuses. */
interface Text extends Omit<Written, 'score'> {
  bonus: number;
}

/** A title so far: its whole words, the word that it is in, and its newest token. */
interface Beam extends Growth {
  text: Text;
  branch: Branch;
  logChance: number;
  /** With the bonuses, counting the greatest that its unfinished word could earn. */
  score: number;
}

const MOST_TOKENS = 20;
/** A verb comes before its subject, or straight after the word that asks. */
const QUESTION =
  /^(?:(?:how|why|what|who|when|where|which) )?(?:is|are|was|were|has|have|does|do|did|can|could|should|will|would|what's) |^(?:what|who) /;
/** The place of `END` in a vocabulary. The marks follow it. */
const ENDING = 0;

/** The stems that say what a title is about. */
export function topicStems(words: readonly string[]): string[] {
  return words
    .map((word) => word.toLowerCase())
    .flatMap((key) => (FUNCTION_WORDS.has(key) ? [] : englishStem(key)));
}

/** The beam's text with the word that it has just spelt, unless that is unfinished, forbidden or a repeat. */
function closeWord({ text, branch: { word, bonus } }: Beam, joint: Vocabulary['joint']): Text | undefined {
  if (!word || word === text.words.at(-1)) return undefined;
  const words = [...text.words, word];
  const stems = topicStems(words);
  const fit = joint(words.slice(text.marks.findLastIndex(Boolean) + 1));
  if (fit === -Infinity || new Set(stems).size < stems.length) return undefined;
  return { words, marks: [...text.marks, ''], bonus: text.bonus + bonus + fit };
}

function canPause({ words }: Text): boolean {
  return !FUNCTION_WORDS.has(words.at(-1)!) && !words.at(-1)!.endsWith("'s");
}

/** Keeps the best beams that it is offered. */
class Frontier {
  readonly beams: Beam[] = [];
  readonly #width: number;
  /** What a beam must beat. */
  floor = -Infinity;

  constructor(width: number) {
    this.#width = width;
  }

  offer(beam: Beam): void {
    this.beams.splice(this.beams.findLastIndex(({ score }) => score >= beam.score) + 1, 0, beam);
    this.beams.length = Math.min(this.beams.length, this.#width);
    if (this.beams.length === this.#width) this.floor = this.beams.at(-1)!.score;
  }
}

/** Offers each token that may follow a beam, and returns its text if that may end here. */
function extend(
  beam: Beam,
  parent: number,
  chances: Float32Array,
  { ids, root, joint }: Vocabulary,
  frontier: Frontier,
): Text | undefined {
  const follow = (text: Text, next: Iterable<[number, Branch]>): void => {
    for (const [place, branch] of next) {
      const logChance = beam.logChance + chances[place]!;
      const score = logChance + text.bonus + branch.promise;
      if (score > frontier.floor) frontier.offer({ text, branch, logChance, score, parent, id: ids[place]! });
    }
  };
  if (beam.text.marks.at(-1) === '?') return beam.text;
  follow(beam.text, beam.branch.next);
  const text = closeWord(beam, joint);
  if (!text) return undefined;

  const hasRoom = text.words.length < TITLE_WORDS.most;
  if (hasRoom) follow(text, root.next);
  if (!canPause(text)) return undefined;
  const isEnough = text.words.length >= TITLE_WORDS.fewest;
  MARKS.forEach((mark, index) => {
    if (mark === '?' ? isEnough && QUESTION.test(text.words.join(' ')) : hasRoom)
      follow({ ...text, marks: text.marks.with(-1, mark) }, [[ENDING + 1 + index, root]]);
  });
  return isEnough ? text : undefined;
}

/** The titles that `width` beams find, best first. The search ends when all beams trail the best by `margin`. */
export async function searchTitles(
  grow: Grow,
  vocabulary: Vocabulary,
  { width, margin }: { width: number; margin: number },
): Promise<Written[]> {
  const empty = { words: [], marks: [], bonus: 0 };
  let beams: Beam[] = [{ text: empty, branch: vocabulary.root, logChance: 0, score: 0, id: START }];
  const titles: Written[] = [];
  for (let step = 0, grown = 0; step < MOST_TOKENS && beams.length > 0; step++) {
    const chances = await grow(beams);
    const frontier = new Frontier(width);
    for (const [index, beam] of beams.entries()) {
      const own = row(chances, index);
      const text = extend(beam, grown + index, own, vocabulary, frontier);
      if (text)
        titles.push({
          words: text.words,
          marks: text.marks,
          score: beam.logChance + own[ENDING]! + text.bonus,
        });
    }
    grown += beams.length;
    const leader = Math.max(...titles.map(({ score }) => score));
    beams = frontier.beams.filter(({ score }) => score > leader - margin);
  }
  return best(titles, titles.length, ({ score }) => score);
}
