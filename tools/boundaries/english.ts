// The English model: all of it from nothing, around a reranker that `segue train` made from `podcasts/train`.
import type { Model } from '../../src/boundaries/model.ts';
import type { Example } from '../../src/core/episode.ts';
import { deal } from '../../src/core/group.ts';
import { Random } from '../../src/core/random.ts';
import { MINILM } from '../../src/features/sentence-encoder.ts';
import { floats, type Weights, withoutPrefix, withPrefix } from '../../src/nn/tensor.ts';
import type { Encoded } from '../../src/training/crops.ts';
import { labelKey, readGrades, readNews, readPodcasts, type Sources } from './corpus.ts';
import { type FirstStage, trainAndScan } from './first-stage.ts';
import { fitSignposts } from './fit-signposts.ts';
import { learnCues, samplesOf } from './learn-cues.ts';
import { bulletins, chaptersOf, presentedEpisodes } from './made-up.ts';
import { encode, trainNetwork } from './network.ts';
import { type Graded, teachReranker } from './teach-reranker.ts';

/** Each desk's bulletins are read from stories of its own, so that it can be set aside like a show. */
const NEWS = { desks: 4, bulletinsOfADesk: 12 };
/** Bulletins of talk shows' chapters. No real show changes its subject so abruptly, or so often. */
const SPLICED = 300;

async function gradedAmong(examples: Example[]): Promise<Graded[]> {
  const grades = await readGrades();
  return [...new Map(examples.map((example) => [example.name, example])).values()]
    .map((example) => ({ ...example, grades: grades.get(labelKey(example)) ?? [] }))
    .filter(({ grades }) => grades.length > 0);
}

/** The weights of a model's reranker, which learns the grades if it hasn't yet. */
async function rerankerOf(model: Model, graded: Graded[], { context, task }: Sources): Promise<Weights> {
  const { weights } = model.weights.has('reranker.grade.weight')
    ? model
    : await teachReranker(model, graded, context.runtime, task);
  return withPrefix(withoutPrefix(weights, 'reranker.'), 'reranker.');
}

export async function english(shipped: Model, sources: Sources): Promise<FirstStage> {
  const many = await readPodcasts(sources, { train: 60 });
  const few = await readPodcasts(sources, { train: 4 });
  const talk = await readPodcasts(sources, { 'more/talk': 25, 'more/talk-coarse': 25 });
  const others = await readPodcasts(sources, { 'more/lectures': 1, 'more/meetings': 6 });
  const graded = await gradedAmong([...many, ...few]);
  const reranker = await rerankerOf(shipped, graded, sources);

  const ordinary = samplesOf(many);
  const cues = learnCues([...ordinary, ...samplesOf([...talk, ...others])], 'en');
  const signposts = floats(fitSignposts(presentedEpisodes(many, 600), ordinary, new Random(1)));
  const withSignposts = (weights: Weights): Weights => new Map([...weights, ['signposts.en', signposts]]);

  async function train(training: Encoded[]): Promise<Model> {
    const network = await trainNetwork(MINILM, training, sources);
    return {
      ...network,
      scorers: ['bilstm', 'reranker'],
      reranker: shipped.reranker,
      weights: new Map([...network.weights, ...reranker]),
    };
  }
  const news = deal(await readNews(sources.data, sources.excluded), NEWS.desks).flatMap((stories, desk) =>
    bulletins(stories, NEWS.bulletinsOfADesk, `desk-${desk}`),
  );
  const spliced = bulletins(graded.flatMap(chaptersOf), SPLICED, 'spliced');
  const { model, episodes } = await trainAndScan(
    {
      training: await encode(MINILM, [...graded, ...talk, ...others, ...news, ...spliced], sources),
      train,
      cuesFor: (show) => withSignposts(cues.without(show)),
    },
    [...talk, ...others, ...news, ...presentedEpisodes(talk, 24), ...few],
    sources,
  );
  const seen = new Set(few.map(({ show }) => show));
  return {
    model: {
      ...model,
      scorers: [...model.scorers, 'cues'],
      weights: new Map([...model.weights, ...withSignposts(cues.all)]),
    },
    episodes: episodes.map((episode) => ({ ...episode, isSeen: seen.has(episode.show) })),
    columns: ['bilstm', 'reranker', 'grade', 'cues', 'signposts'],
  };
}
