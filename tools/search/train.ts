// npm run train:search -- SHOWS
// Fits the weights that order a search's hits, with the makers' titles of the shows under SHOWS as queries.
import { join, resolve } from 'node:path';
import { Random } from '../../src/core/random.ts';
import { sum } from '../../src/core/statistics.ts';
import { groupByShow } from '../../src/evaluation/averages.ts';
import { writeFileAtomic } from '../../src/files/atomic.ts';
import { makeScratchFolder } from '../../src/files/scratch.ts';
import { bestOf, type Contender, SEARCH_MODEL_PATH, scoreOf, WEIGHED } from '../../src/search/rank.ts';
import { searchArchive } from '../../src/search/search.ts';
import { evenSample } from '../../src/training/examples.ts';
import { freshCache, labelledIn, queriesOf, writeArchive } from './archive.ts';

const EPISODES_A_SHOW = 8;
const QUERIES = 700;
const EPOCHS = 60;
const PEAK_RATE = 0.02;

interface Lineup {
  contenders: Contender[];
  isAnswer: (found: Contender['found']) => boolean;
}

const hasAnswer = ({ contenders, isAnswer }: Lineup): boolean =>
  contenders.some(({ found }) => isAnswer(found));

/** Softmax regression over each query's contenders, by stochastic gradient descent. */
function fitWeights(lineups: readonly Lineup[], random: Random): number[] {
  const weights = lineups[0]!.contenders[0]!.signs.map(() => 0);
  const queue = Array.from({ length: EPOCHS }, () => random.shuffled(lineups)).flat();
  for (const [step, { contenders, isAnswer }] of queue.entries()) {
    const odds = contenders.map((contender) => Math.exp(scoreOf(contender, weights)));
    const [total, rate] = [sum(odds), PEAK_RATE * (1 - step / queue.length)];
    for (const [index, { found, signs }] of contenders.entries()) {
      const error = odds[index]! / total - Number(isAnswer(found));
      for (const [place, sign] of signs.entries()) weights[place]! -= rate * error * sign;
    }
  }
  return weights.map((weight) => Number(weight.toFixed(3)));
}

const [shows] = process.argv.slice(2);
if (!shows) throw new Error('Give SHOWS.');
const episodes = [...groupByShow(await labelledIn(resolve(shows))).values()].flatMap((all) =>
  evenSample(all, EPISODES_A_SHOW),
);
const [scratch, random] = [await makeScratchFolder(), new Random(1)];
const folder = await writeArchive(join(scratch, 'archive'), episodes);
const cacheFolder = await freshCache(join(scratch, 'cache'));
const model = await searchArchive(folder, { cacheFolder }, async (searcher) => {
  const lineups = random
    .shuffled(queriesOf(episodes))
    .slice(0, QUERIES)
    .map((query) => ({ ...query, contenders: searcher.byWords(query.title) }))
    .filter(hasAnswer);
  const byWords = fitWeights(lineups, random);
  const shortlists = lineups
    .map((lineup) => ({ ...lineup, contenders: bestOf(lineup.contenders, byWords, WEIGHED.byMeaning) }))
    .filter(hasAnswer);
  for (const lineup of shortlists)
    lineup.contenders = await searcher.byMeaning(lineup.title, lineup.contenders);
  return { byWords, byMeaning: fitWeights(shortlists, random) };
});
await writeFileAtomic(SEARCH_MODEL_PATH, `${JSON.stringify(model)}\n`);
console.log(`Fitted ${SEARCH_MODEL_PATH} on ${episodes.length} episodes.`);
