// The multilingual model, from nothing: its network learns from English and Chinese together.
import type { Model } from '../../src/boundaries/model.ts';
import type { Example } from '../../src/core/episode.ts';
import { Random } from '../../src/core/random.ts';
import { sum } from '../../src/core/statistics.ts';
import { groupByShow } from '../../src/evaluation/averages.ts';
import { MULTILINGUAL_MINILM } from '../../src/features/sentence-encoder.ts';
import { evenSample } from '../../src/training/examples.ts';
import { labelKey, readGrades, readNews, readPodcasts, type Sources } from './corpus.ts';
import { type FirstStage, trainAndScan } from './first-stage.ts';
import { learnCues, samplesOf } from './learn-cues.ts';
import { bulletins } from './made-up.ts';
import { encode, trainNetwork } from './network.ts';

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

/** English stands in for the languages whose cue phrases the model doesn't know. */
export async function multilingual(_shipped: Model, sources: Sources): Promise<FirstStage> {
  const chinese = await readPodcasts(sources, { 'more/chinese': 12, 'more/chinese-coarse': 12 });
  const cues = learnCues(samplesOf(chinese), 'zh');
  const grades = await readGrades();
  const graded = (await readPodcasts(sources, { train: 60 })).filter((example) =>
    grades.has(labelKey(example)),
  );
  const examples = [
    ...ofEachShow(graded, (own) => episodesIn(SHARE_OF_A_SHOW.englishHours, own)),
    ...(await readPodcasts(sources, { 'more/talk': 6, 'more/talk-coarse': 6 })),
    ...ofEachShow(chinese, () => SHARE_OF_A_SHOW.chineseEpisodes),
  ];

  // Without the clips, the ranker would give a short recording as many chapters as a long one.
  const clips = ofEachShow(examples, () => 1).map((example, index) =>
    clipOf(example, CLIP_SECONDS.talk, new Random(index)),
  );
  // Clips of talk seldom change their subject, and alone would teach that no short recording does.
  const madeUp = bulletins(
    await readNews(sources.data, sources.excluded),
    BULLETINS.whole + BULLETINS.clipped,
  ).map((bulletin, index) =>
    index < BULLETINS.whole ? bulletin : clipOf(bulletin, CLIP_SECONDS.news, new Random(1, index)),
  );
  const { model, episodes } = await trainAndScan(
    {
      training: await encode(MULTILINGUAL_MINILM, examples, sources),
      train: (training) => trainNetwork(MULTILINGUAL_MINILM, training, sources),
      cuesFor: cues.without,
    },
    [...ofEachShow(examples, () => RANKED_EPISODES_OF_A_SHOW), ...clips, ...madeUp],
    sources,
  );
  return {
    model: { ...model, scorers: ['bilstm', 'cues'], weights: new Map([...model.weights, ...cues.all]) },
    episodes,
    columns: ['bilstm', 'cues'],
  };
}
