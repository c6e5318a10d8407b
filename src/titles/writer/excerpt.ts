// What the writer reads of a chapter: its keywords, its opening, and its most telling later sentences.
import { sum } from '../../core/statistics.ts';
import { best, Counts } from '../counts.ts';
import { englishStem, type Lexicon } from '../lexicon.ts';
import type { Line, Passage, TaggedEpisode } from '../passages.ts';
import { withoutFillers } from '../speech.ts';
import { isMark, type Token, textOf } from '../tokens.ts';
import type { Excerpt } from './chat.ts';

/** A chapter's sentences. */
type Speech = readonly Token[][];

const KEYWORDS = { shown: 10, weighed: 24 };
/** In words and marks. A sentence that is picked from later on is cut at `sentence`. */
const LENGTH = { opening: 125, later: 50, sentence: 35 };
/** A word that more chapters than one in 4.5 say is no keyword, and beyond one in 400 all are as rare. */
const RARITY = { least: 1.5, most: 6, neighbour: 0.7 };
/** "Yeah, right." says nothing. */
const FEWEST_WORDS = 4;
/** For a chapter of fewer words and marks, the writer would make a title up. */
const SHORTEST = 12;
/** The episode is cut into blocks of about this many tokens, to see how widely it says each word. */
const BLOCK = 900;

function stemsOf(line: readonly Token[]): string[] {
  return line.filter((token) => !isMark(token)).map(({ key }) => englishStem(key));
}

/** The stems that a chapter dwells on and the rest of the episode doesn't, with their weights, best first. */
function weigh(speech: Speech, ownness: (stem: string) => number, lexicon: Lexicon): Map<string, number> {
  const said = Counts.of(speech.flatMap((line) => stemsOf(line.filter(({ doubtful }) => !doubtful))));
  const weights = [...said].flatMap(([stem, count]): [string, number][] => {
    const rarity = Math.min(lexicon.rarity(stem), RARITY.most);
    if (rarity < RARITY.least || stem.includes("'")) return [];
    return [[stem, (1 + Math.log(count)) ** 1.5 * rarity * ownness(stem)]];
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

function abridge(speech: Speech, keywords: ReadonlyMap<string, number>): string {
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
  const write = (part: Speech): string => part.map((line) => textOf(withoutFillers(line))).join(' ');
  return rest.length > 0 ? `${write(opening)} Later: ${write(pickTelling(rest, keywords))}` : write(opening);
}

/** The best keywords as the chapter says them, each with the neighbour that it mostly has: "rail strike". */
function keywordsAsSaid(speech: Speech, keywords: ReadonlyMap<string, number>, lexicon: Lexicon): string[] {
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

/**
 * Makes a function that gives a chapter's excerpt, or nothing if it says too little to have a topic.
 * An excerpt doesn't depend on where other chapters start, so moving those retitles nothing here.
 */
export function excerptMaker({
  passages,
  lexicon,
}: TaggedEpisode): (passage: Passage) => Excerpt | undefined {
  const blocks: Set<string>[] = [];
  const blockOf = new Map<Line, Set<string>>();
  let length = 0;
  for (const line of passages.flatMap(({ lines }) => lines)) {
    if (length >= BLOCK * blocks.length) blocks.push(new Set());
    for (const stem of stemsOf(line.tokens)) blocks.at(-1)!.add(stem);
    blockOf.set(line, blocks.at(-1)!);
    length += line.tokens.length;
  }
  const everywhere = Counts.of(blocks.flatMap((block) => [...block]));

  return ({ lines }) => {
    const own = [...new Set(lines.map((line) => blockOf.get(line)!))];
    const ownness = (stem: string): number => {
      const elsewhere = everywhere.count(stem) - own.filter((block) => block.has(stem)).length;
      return 1 + Math.log((blocks.length - own.length + 2) / (elsewhere + 1));
    };
    const speech = lines.map(({ tokens }) => tokens);
    const keywords = weigh(speech, ownness, lexicon!);
    if (keywords.size === 0 || speech.flat().length < SHORTEST) return undefined;
    return { text: abridge(speech, keywords), keywords: keywordsAsSaid(speech, keywords, lexicon!) };
  };
}
