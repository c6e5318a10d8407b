// The multilingual model, from nothing: its network learns from English and Chinese together.
import type { Model } from '../../src/boundaries/model.ts';
import type { Example } from '../../src/core/episode.ts';
import { Random } from '../../src/core/random.ts';
import { sum } from '../../src/core/statistics.ts';
import { groupByShow } from '../../src/evaluation/averages.ts';
import { MULTILINGUAL_MINILM } from '../../src/features/sentence-encoder.ts';
import type { Weights } from '../../src/nn/tensor.ts';
import type { Encoded } from '../../src/training/crops.ts';
import { evenSample } from '../../src/training/examples.ts';
import { encodeAll, withEncoders } from '../../src/training/stages.ts';
import { trainSegmenter } from '../../src/training/train-segmenter.ts';
import { labelKey, readGrades, readNews } from './corpus.ts';
import { crossFit } from './folds.ts';
import { gradedLabels } from './graded-labels.ts';
import { bulletins } from './made-up.ts';
import { type FirstStage, learnCues, read, type Sources, samplesOf, scan } from './recipes.ts';
import type { Scanned } from './second-stage.ts';

const ENCODERS = ['relative-minilm', 'cohesion', 'relative-timing', 'relative-discourse', 'leaning'];
const UNTRAINED: Model = {
  scorers: ['bilstm'],
  encoders: ENCODERS.map((name) => ({ name, width: 0 })),
  textModel: MULTILINGUAL_MINILM,
  network: { layers: 1, units: 48, fusion: 'early', dropout: 0.25, bottleneck: 32 },
  decoder: { calibrationScale: 1 },
  weights: new Map(),
};
/** With more, the network learns its shows by heart, and is too sure of itself in a new language. */
const EPOCHS = 4;
const BATCH = 16;
/** What the network reads of a show. By the hour, shows of short episodes count as much as the others. */
const SHARE_OF_A_SHOW = { englishHours: 10, chineseEpisodes: 4 };
const RANKED_EPISODES_OF_A_SHOW = 3;
const BULLETINS = { whole: 12, clipped: 60 };
const CLIP_SECONDS = { fewest: 50, talk: 1200, news: 300 };

function ofEachShow(examples: Example[], count: (own: Example[]) => number): Example[] {
  return [...groupByShow(examples).values()].flatMap((own) => evenSample(own, count(own)));
}

function episodesIn(hours: number, own: Example[]): number {
  return Math.ceil((hours * 3600 * own.length) / sum(own.map(({ transcript }) => transcript.duration)));
}

/** A recording of up to `most` seconds, cut from anywhere in an episode. */
function clipOf({ transcript, boundaries, show, name }: Example, most: number, random: Random): Example {
  const { fewest } = CLIP_SECONDS;
  const seconds = fewest * (most / fewest) ** random.uniform();
  const from = random.uniform() * Math.max(0, transcript.sentences.at(-1)!.end - seconds);
  const kept = transcript.sentences.filter(({ start, end }) => end > from && start < from + seconds);
  const shift = kept[0]!.start;
  const sentences = kept.map((each) => ({ ...each, start: each.start - shift, end: each.end - shift }));
  return {
    show,
    name: `${name} (clip)`,
    transcript: { ...transcript, sentences, duration: sentences.at(-1)!.end },
    boundaries: boundaries
      .filter((start) => start > shift && start < kept.at(-1)!.start)
      .map((start) => start - shift),
  };
}

async function trainNetwork(training: Encoded[], { context, task }: Sources): Promise<Model> {
  const encoders = ENCODERS.map((name, index) => ({ name, width: training[0]!.features[index]!.dims[1]! }));
  const model = { ...UNTRAINED, encoders };
  const grades = await readGrades();
  const config = {
    training,
    validation: [],
    seed: 1,
    epochs: EPOCHS,
    batch: BATCH,
    threads: context.runtime.threads,
    labels: (example: Example) => gradedLabels(example, grades.get(labelKey(example))),
  };
  return { ...model, weights: await trainSegmenter(model, config, task) };
}

/** English stands in for the languages whose cue phrases the model doesn't know. */
export async function multilingual(_shipped: Model, sources: Sources): Promise<FirstStage> {
  const chinese = await read(sources, { 'more/chinese': 12, 'more/chinese-coarse': 12 });
  const cues = learnCues(samplesOf(chinese), 'zh');
  const cuesFor = (show: string): Weights => cues.without.get(show) ?? cues.all;
  const grades = await readGrades();
  const graded = (await read(sources, { train: 60 })).filter((example) => grades.has(labelKey(example)));
  const examples = [
    ...ofEachShow(graded, (own) => episodesIn(SHARE_OF_A_SHOW.englishHours, own)),
    ...(await read(sources, { 'more/talk': 6, 'more/talk-coarse': 6 })),
    ...ofEachShow(chinese, () => SHARE_OF_A_SHOW.chineseEpisodes),
  ];
  const encoded = await withEncoders(sources.context, UNTRAINED, sources.task, (encoders, quiet) =>
    encodeAll(UNTRAINED, encoders, examples, quiet),
  );

  // Without the clips, the ranker would give a short recording as many chapters as a long one.
  const ranked = [
    ...ofEachShow(examples, () => RANKED_EPISODES_OF_A_SHOW),
    ...ofEachShow(examples, () => 1).map((example, index) =>
      clipOf(example, CLIP_SECONDS.talk, new Random(index)),
    ),
  ];
  const folds = crossFit(
    examples.map(({ show }) => show),
    (learnsFrom) => learnsFrom,
  );
  const episodes: Scanned[] = [];
  for (const learnsFrom of new Set(folds.values())) {
    const network = await trainNetwork(
      encoded.filter(({ show }) => learnsFrom(show)),
      sources,
    );
    episodes.push(
      ...(await scan(
        sources,
        network,
        ranked.filter(({ show }) => !learnsFrom(show)),
        cuesFor,
      )),
    );
  }

  const model = await trainNetwork(encoded, sources);
  // Clips of talk seldom change their subject, and alone would teach that no short recording does.
  const madeUp = bulletins(
    await readNews(sources.data, sources.excluded),
    BULLETINS.whole + BULLETINS.clipped,
  ).map((bulletin, index) =>
    index < BULLETINS.whole ? bulletin : clipOf(bulletin, CLIP_SECONDS.news, new Random(1, index)),
  );
  return {
    model: { ...model, scorers: ['bilstm', 'cues'], weights: new Map([...model.weights, ...cues.all]) },
    episodes: [...episodes, ...(await scan(sources, model, madeUp, cuesFor))],
    columns: ['bilstm', 'cues'],
  };
}
