// Radio magazines and audiobooks number their parts aloud: "Act two". Their stories are long and wander,
// so the numbers say more than any change of subject does.
import { groupBy } from '../core/group.ts';
import { firstAtLeast } from '../core/search.ts';
import type { Sentence, Transcript } from '../core/transcript.ts';
import { SHORTEST_EDGE } from './candidates.ts';

const PARTS = 'act|part|chapter|akt|teil|kapitel|acto|parte|capítulo|acte|partie|chapitre';
const NUMBERS = [
  'one two three four five six seven eight nine ten eleven twelve',
  'eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf',
  'uno dos tres cuatro cinco seis siete ocho nueve diez once doce',
  'un deux trois quatre cinq six sept huit neuf dix onze douze',
  'i ii iii iv v vi vii viii ix x xi xii',
];
const VALUES = new Map(NUMBERS.flatMap((words) => words.split(' ').map((word, index) => [word, index + 1])));
const MENTION = new RegExp(
  `(?<!\\p{L})(${PARTS}) (\\d{1,2}|${[...VALUES.keys()].join('|')})(?![\\p{L}\\d'’-])`,
  'giu',
);

/** Numbers that follow each other within this many seconds are a list of what is to come. */
const SHORTEST_PART = 90;
/** A heading has no more letters than "And now, " before it, and a stop after it. */
const LONGEST_LEAD = 10;
const STOP = /^\s*(?:[.,:;!–—-]|$)/;
const ANNOUNCED_CHANCE = 0.95;
/** How much of its chance any other sentence keeps, unless parts are so long as to need chapters inside. */
const UNANNOUNCED_SHARE = 0.15;
const LONGEST_PART = 35 * 60;

interface Mention {
  part: string;
  number: number;
  sentence: number;
  time: number;
  isHeading: boolean;
}

function mentionsIn(sentences: readonly Sentence[]): Mention[] {
  return sentences.flatMap(({ text, start }, sentence) =>
    [...text.matchAll(MENTION)].map(({ 0: phrase, 1: part, 2: number, index }) => ({
      part: part!.toLowerCase(),
      number: VALUES.get(number!.toLowerCase()) ?? Number(number),
      sentence,
      time: start,
      isHeading: index <= LONGEST_LEAD && STOP.test(text.slice(index + phrase.length)),
    })),
  );
}

function headingsIn(run: Mention[]): number {
  return run.filter(({ isHeading }) => isHeading).length;
}

function better(left: Mention[], right: Mention[]): Mention[] {
  return right.length + headingsIn(right) > left.length + headingsIn(left) ? right : left;
}

/** The best run of mentions that counts up from one, or from two, since the first part often goes unnamed. */
function countingRun(mentions: Mention[]): Mention[] {
  const times = mentions.map(({ time }) => time);
  const bestUpTo = new Map<number, Mention[]>();
  for (const mention of mentions) {
    const { number, time } = mention;
    const near = mentions.slice(
      firstAtLeast(times, time - SHORTEST_PART),
      firstAtLeast(times, time + SHORTEST_PART),
    );
    if (near.some((other) => other.number !== number)) continue;
    const before = bestUpTo.get(number - 1) ?? (number <= 2 ? [] : undefined);
    if (before) bestUpTo.set(number, better(bestUpTo.get(number) ?? [], [...before, mention]));
  }
  return [...bestUpTo.values()].reduce(better, []);
}

/** The chances, with the parts that the episode counts out as its chapters, if it counts any. */
export function withAnnouncements({ sentences, duration }: Transcript, chances: Float32Array): Float32Array {
  const run = groupBy(mentionsIn(sentences), ({ part }) => part)
    .map(countingRun)
    .reduce(better, []);
  // People also speak of parts and chapters in passing, but hardly ever in order and as headings.
  if (run.length < 2 || 2 * headingsIn(run) < run.length) return chances;
  const share = duration / run.at(-1)!.number > LONGEST_PART ? 1 : UNANNOUNCED_SHARE;
  const result = chances.map((chance) => chance * share);
  // A part that opens the episode is its first chapter. A chance there would pass to the sentences after it.
  for (const { sentence, time } of run) if (time >= SHORTEST_EDGE) result[sentence] = ANNOUNCED_CHANCE;
  return result;
}
