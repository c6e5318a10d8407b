// What each shipped model learns from, after its networks have been trained on `podcasts/train` alone.
import { basename } from 'node:path';
import { Detector } from '../../src/boundaries/detector.ts';
import type { Model } from '../../src/boundaries/model.ts';
import { cueColumns } from '../../src/boundaries/scorers/cues.ts';
import type { Example } from '../../src/core/episode.ts';
import { Random } from '../../src/core/random.ts';
import type { Task } from '../../src/core/task.ts';
import { floats, type Weights } from '../../src/nn/tensor.ts';
import type { PipelineContext } from '../../src/pipeline/context.ts';
import { type CueSample, cueSamples, fitCues } from '../../src/training/fit-cues.ts';
import { withEncoders } from '../../src/training/stages.ts';
import { labelKey, type Quotas, readGrades, readNews, readPodcasts } from './corpus.ts';
import { fitSignposts } from './fit-signposts.ts';
import { crossFit } from './folds.ts';
import { bulletins, presentedEpisodes } from './made-up.ts';
import type { Scanned } from './second-stage.ts';
import { teachReranker } from './teach-reranker.ts';

/** Every eleventh Chinese show, by name. No model learns from them. */
const CHINESE_SET_ASIDE = ['xyz-009c3e0d', 'xyz-3e990703', 'xyz-46b0c2bd', 'xyz-8a158d29', 'xyz-dd9b6d53'];

export interface Sources {
  data: string;
  /** Text that names the news stories that are kept for testing. */
  excluded: string;
  context: PipelineContext;
  task: Task;
}

/** A model up to its combiner, and episodes with the evidence that it would give if it had never seen them. */
export interface FirstStage {
  model: Model;
  episodes: Scanned[];
  columns: string[];
}

export async function read({ data, context }: Sources, quotas: Quotas): Promise<Example[]> {
  const examples = await readPodcasts(data, quotas, context.transcriber);
  return examples.filter(({ show }) => !CHINESE_SET_ASIDE.includes(basename(show)));
}

/** The weights of a language's cue phrases, learned from all shows, and for each show from the others. */
export function learnCues(
  samples: CueSample[],
  language: string,
): { all: Weights; without: Map<string, Weights> } {
  const fit = (learnsFrom: (show: string) => boolean): Weights =>
    new Map([
      [
        `cues.${language}`,
        floats(
          fitCues(
            samples.filter(({ show }) => learnsFrom(show)),
            new Random(1),
          ),
        ),
      ],
    ]);
  return {
    all: fit(() => true),
    without: crossFit(
      samples.map(({ show }) => show),
      fit,
    ),
  };
}

export function scan(
  { context, task }: Sources,
  model: Model,
  examples: Example[],
  cuesFor: (show: string) => Weights,
): Promise<Scanned[]> {
  return withEncoders(context, model, task, async (encoders, quiet) => {
    const detector = new Detector(model, encoders);
    const scanned: Scanned[] = [];
    for (const [done, example] of examples.entries()) {
      task.onProgress?.({ stage: 'train', subject: 'scoring episodes', done, total: examples.length });
      // The encoders keep an episode's features for as long as it is in use.
      const episode = { ...example };
      const evidence = {
        ...(await detector.evidence(episode, quiet)),
        ...cueColumns(episode.transcript, cuesFor(example.show)),
      };
      scanned.push({
        ...example,
        evidence,
        embeddings: await encoders.encode('minilm', episode, quiet),
        isSeen: false,
      });
    }
    await detector.dispose();
    return scanned;
  });
}

export const samplesOf = (examples: Example[]): CueSample[] =>
  examples.flatMap((example, index) => cueSamples(example, new Random(index)));

/** The networks as `segue train` left them, with a reranker that has learned the grades, if it hadn't yet. */
async function taught(networks: Model, examples: Example[], { context, task }: Sources): Promise<Model> {
  if (networks.weights.has('reranker.grade.weight')) return networks;
  const grades = await readGrades();
  const graded = examples.map((example) => ({ ...example, grades: grades.get(labelKey(example)) ?? [] }));
  return teachReranker(
    networks,
    graded.filter(({ grades }) => grades.length > 0),
    context.runtime,
    task,
  );
}

export async function english(untaught: Model, sources: Sources): Promise<FirstStage> {
  const many = await read(sources, { train: 60 });
  const few = await read(sources, { train: 4 });
  const networks = await taught(
    untaught,
    [...new Map([...many, ...few].map((each) => [each.name, each])).values()],
    sources,
  );
  const talk = await read(sources, { 'more/talk': 25, 'more/talk-coarse': 25 });
  const others = await read(sources, { 'more/lectures': 1, 'more/meetings': 3 });
  const ordinary = samplesOf(many);
  const cues = learnCues([...ordinary, ...samplesOf([...talk, ...others])], 'en');
  const signposts = floats(fitSignposts(presentedEpisodes(many, 600), ordinary, new Random(1)));
  const withSignposts = (weights: Weights): Weights => new Map([...weights, ['signposts.en', signposts]]);
  const cuesFor = (show: string): Weights => withSignposts(cues.without.get(show) ?? cues.all);

  const model = { ...networks, scorers: ['bilstm', 'reranker', 'context'] };
  const madeUp = [
    ...bulletins(await readNews(sources.data, sources.excluded), 50),
    ...presentedEpisodes(talk, 24),
  ];
  const seen = await scan(sources, model, few, cuesFor);
  const unseen = await scan(sources, model, [...talk, ...others, ...madeUp], cuesFor);
  return {
    model: {
      ...model,
      scorers: [...model.scorers, 'cues'],
      weights: new Map([...model.weights, ...withSignposts(cues.all)]),
    },
    episodes: [...unseen, ...seen.map((episode) => ({ ...episode, isSeen: true }))],
    columns: ['bilstm', 'reranker', 'grade', 'context', 'cues', 'signposts'],
  };
}
