// What the generator reads of a chapter: its keywords, its opening, and its most telling later sentences.
import { sum } from '../../core/statistics.ts';
import { best, Counts } from '../counts.ts';
import { englishStem, type Lexicon } from '../lexicon.ts';
import { isMark, type Token, textOf } from '../tokens.ts';

/** A chapter's sentences. */
export type Speech = readonly Token[][];

const KEYWORDS = { shown: 10, weighed: 24 };
/** In words and marks. A sentence that is picked from later on is cut at `sentence`. */
const LENGTH = { opening: 125, later: 50, sentence: 35 };
/** A word that more chapters than one in 4.5 say is no keyword, and beyond one in 400 all are as rare. */
const RARITY = { least: 1.5, most: 6, neighbour: 0.7 };
/** "Yeah, right." says nothing. */
const FEWEST_WORDS = 4;
const FILLER = /(?<=^|, )(?:you know|I mean|like|yeah|so|well|okay|right|oh), |(?<=,),+/gi;

function stemsOf(line: readonly Token[]): string[] {
  return line.filter((token) => !isMark(token)).map(({ key }) => englishStem(key));
}

/** The stems that a chapter dwells on and the episode's other chapters don't, with their weights, best first. */
function weigh(
  said: Counts,
  chapters: readonly Counts[],
  sayers: Counts,
  lexicon: Lexicon,
): Map<string, number> {
  const weights = [...said].flatMap(([stem, count]): [string, number][] => {
    const rarity = Math.min(lexicon.rarity(stem), RARITY.most);
    if (rarity < RARITY.least || stem.includes("'")) return [];
    const ownness = 1 + Math.log((chapters.length + 1) / sayers.count(stem));
    return [[stem, (1 + Math.log(count)) ** 1.5 * rarity * ownness]];
  });
  return new Map(best(weights, KEYWORDS.weighed, ([, weight]) => weight));
}

/** The sentences that hold the most keywords for their length, in their order. Each keyword fades as it is used. */
function pickTelling(lines: Speech, keywords: ReadonlyMap<string, number>): Token[][] {
  const weights = new Counts(keywords);
  const left = new Set(
    lines.map((line, place) => {
      const tokens = line.slice(0, LENGTH.sentence);
      return { place, tokens, stems: [...new Set(stemsOf(tokens))].filter((stem) => weights.has(stem)) };
    }),
  );
  const picked = [];
  for (let length = 0; length < LENGTH.later && left.size > 0; ) {
    const line = best(
      [...left],
      1,
      ({ tokens, stems }) => sum(stems.map((stem) => weights.count(stem))) / (tokens.length + 8) ** 0.7,
    )[0]!;
    for (const stem of line.stems) weights.set(stem, weights.count(stem) / 2);
    left.delete(line);
    picked.push(line);
    length += line.tokens.length;
  }
  return picked.sort((one, other) => one.place - other.place).map(({ tokens }) => tokens);
}

function excerpt(speech: Speech, keywords: ReadonlyMap<string, number>): string {
  const lines = speech.filter((line) => {
    const stems = stemsOf(line);
    return stems.length >= FEWEST_WORDS || stems.some((stem) => keywords.has(stem));
  });
  const opening: Token[][] = [];
  const rest: Token[][] = [];
  let room = LENGTH.opening;
  for (const line of lines) {
    if (room > 0) opening.push(line.slice(0, room));
    else rest.push(line);
    room -= line.length;
  }
  const write = (part: Speech): string => part.map((line) => textOf(line).replace(FILLER, '')).join(' ');
  return rest.length > 0 ? `${write(opening)} Later: ${write(pickTelling(rest, keywords))}` : write(opening);
}

/** The best keywords as the chapter says them, each with the neighbour that it mostly has: "rail strike". */
function keyPhrases(speech: Speech, keywords: ReadonlyMap<string, number>, lexicon: Lexicon): string[] {
  const tokens = speech.flat();
  const stems = tokens.map(({ key }) => englishStem(key));
  const places = new Map([...keywords.keys()].map((stem): [string, number[]] => [stem, []]));
  for (const [place, stem] of stems.entries()) places.get(stem)?.push(place);
  const isTelling = (place: number): boolean =>
    place in tokens && !isMark(tokens[place]!) && lexicon.rarity(stems[place]!) > RARITY.neighbour;

  const phrases: string[] = [];
  const shown = new Set<string>();
  for (const [stem, own] of places) {
    if (shown.has(stem) || phrases.length === KEYWORDS.shown) continue;
    const pairs = own.flatMap((place) =>
      [place - 1, place].filter((first) => isTelling(first) && isTelling(first + 1)),
    );
    const pairAt = (first: number): string => `${stems[first]} ${stems[first + 1]}`;
    const counts = Counts.of(pairs.map(pairAt));
    const [first] = best(pairs, 1, (place) => counts.count(pairAt(place)));
    const recurs = first !== undefined && counts.count(pairAt(first)) >= Math.max(2, own.length / 4);
    const chosen = recurs ? [first, first + 1] : [own[0]!];
    for (const place of chosen) shown.add(stems[place]!);
    phrases.push(chosen.map((place) => tokens[place]!.text).join(' '));
  }
  return phrases;
}

/** For each of an episode's chapters, its prompt, or nothing if it says no word that could be a topic. */
export function writePrompts(chapters: readonly Speech[], lexicon: Lexicon): (string | undefined)[] {
  const counts = chapters.map((speech) => Counts.of(speech.flatMap(stemsOf)));
  const sayers = Counts.of(counts.flatMap((said) => [...said.keys()]));
  return chapters.map((speech, index) => {
    const keywords = weigh(counts[index]!, counts, sayers, lexicon);
    if (keywords.size === 0) return undefined;
    return `Keywords: ${keyPhrases(speech, keywords, lexicon).join(', ')}. Text: ${excerpt(speech, keywords)}`;
  });
}
