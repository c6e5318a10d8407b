// Gathers the evidence that the combiner and the ranker are fitted on.
import { Detector } from '../../src/boundaries/detector.ts';
import type { Model } from '../../src/boundaries/model.ts';
import { cueColumns } from '../../src/boundaries/scorers/cues.ts';
import type { Example } from '../../src/core/episode.ts';
import { groupBy } from '../../src/core/group.ts';
import type { Weights } from '../../src/nn/tensor.ts';
import type { Encoded } from '../../src/training/crops.ts';
import { withEncoders } from '../../src/training/stages.ts';
import type { Sources } from './corpus.ts';
import { crossFit } from './folds.ts';
import type { Scanned } from './second-stage.ts';

/** A model up to its combiner, and episodes with the evidence that it would give if it had never seen them. */
export interface FirstStage {
  model: Model;
  episodes: Scanned[];
  columns: string[];
}

interface Learner {
  training: Encoded[];
  train(training: Encoded[]): Promise<Model>;
  /** Cue phrases that were learned without a show. */
  cuesFor(show: string): Weights;
}

function scan(
  model: Model,
  examples: Example[],
  { cuesFor }: Learner,
  { context, task }: Sources,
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

/** Trains on every show, and scans each of `examples` with a model that was trained without its own. */
export async function trainAndScan(
  learner: Learner,
  examples: Example[],
  sources: Sources,
): Promise<{ model: Model; episodes: Scanned[] }> {
  const { training, train } = learner;
  const model = await train(training);
  const folds = crossFit(
    training.map(({ show }) => show),
    (learnsFrom) => learnsFrom,
  );
  const episodes: Scanned[] = [];
  for (const own of groupBy(examples, ({ show }) => folds.get(show))) {
    const learnsFrom = folds.get(own[0]!.show);
    const unaware = learnsFrom ? await train(training.filter(({ show }) => learnsFrom(show))) : model;
    episodes.push(...(await scan(unaware, own, learner, sources)));
  }
  return { model, episodes };
}
