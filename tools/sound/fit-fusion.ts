import { listen } from '../../src/audio/activity.ts';
import { SAMPLE_RATE } from '../../src/audio/decode.ts';
import { framesOf } from '../../src/audio/levels.ts';
import { pausesOf } from '../../src/audio/pauses.ts';
import { snapToPauses } from '../../src/audio/snap.ts';
import { Random } from '../../src/core/random.ts';
import { firstAtLeast } from '../../src/core/search.ts';
import { mean, runningTotals } from '../../src/core/statistics.ts';
import type { Task } from '../../src/core/task.ts';
import { fit, triangular } from '../../src/nn/fit.ts';
import type { Value } from '../../src/nn/graph.ts';
import { binaryCrossEntropy } from '../../src/nn/losses.ts';
import type { Batch } from '../../src/nn/optimiser.ts';
import type { Scope } from '../../src/nn/scope.ts';
import { floats, type Tensor, type Weights, zeros } from '../../src/nn/tensor.ts';
import { type Hearing, hearingOf } from '../../src/sound/cues.ts';
import { fusionInputs, logitShifts } from '../../src/sound/fusion.ts';
import { findLeadIns } from '../../src/sound/lead-ins.ts';
import { Listener } from '../../src/sound/listener.ts';
import { between, type Library, pick } from './library.ts';
import { produce, type Style, signatureFrom } from './studio.ts';
import type { Take } from './takes.ts';

const SHOWS = 150;
const CHAPTERS = { least: 4, most: 9 };
const SENTENCES = { least: 12, most: 70 };
const STEPS = 4000;
/** Shows in a step. */
const BATCH = 6;
/** Standard deviations by which a text model sets chapter starts apart: from a poor day to a good one. */
const TEXT_SKILL = { least: 1, most: 3 };
/** The most that a text model adds to a logit by itself, for each unit of `log1p(pause)`. */
const TEXT_PAUSE_WEIGHT = 0.3;

/** A show that has been listened to. */
export interface HeardShow {
  hearing: Hearing;
  /** For each sentence, 1 if it opens a chapter. */
  labels: Float32Array;
}

/** Half of all shows mark chapters with sounds, and any show may have any decoy. */
function drawStyle(library: Library, random: Random): Style {
  const maybe = (probability: number, low: number, high: number): number =>
    random.uniform() < probability ? between(random, low, high) : 0;
  const signatures = Array.from({ length: Math.floor(maybe(0.5, 1, 3)) }, () =>
    signatureFrom(library, random),
  );
  return {
    jingles: Math.min(1, maybe(0.5, 0.4, 1.3)),
    signatures: signatures.length ? signatures : undefined,
    pauses: maybe(0.75, 0.3, 0.9),
    breaks: maybe(0.5, 0.2, 3),
    stings: maybe(0.12, 0.3, 1.5),
    noises: maybe(0.5, 0.2, 2),
    silences: maybe(0.7, 0.3, 2.5),
    beds: maybe(0.5, 0.2, 1),
    voices: between(random, 1, 6),
    room: between(random, -60, -22),
  };
}

/** Produces shows from the stories, and listens to each as Segue does to an episode. */
export async function hearShows(
  stories: Take[][],
  library: Library,
  embedder: Weights,
  seed: number,
  task: Task,
): Promise<HeardShow[]> {
  const shows: HeardShow[] = [];
  while (shows.length < SHOWS) {
    task.onProgress?.({ stage: 'train', subject: 'hearing shows', done: shows.length, total: SHOWS });
    const random = new Random(seed, shows.length);
    const count = ({ least, most }: typeof CHAPTERS): { length: number } => ({
      length: Math.round(between(random, least, most)),
    });
    const chapters = Array.from(count(CHAPTERS), () => {
      const takes = pick(random, stories);
      return Array.from(count(SENTENCES), (_, index) => takes[index % takes.length]!);
    });
    const { samples, sentences, boundaries } = produce(chapters, drawStyle(library, random), library, random);
    const soundscape = await new Listener(embedder).hearOut(listen(framesOf(samples, 10 * SAMPLE_RATE)));
    const snapped = snapToPauses(sentences, pausesOf(soundscape));
    const starts = sentences.map(({ start }) => start);
    const labels = new Float32Array(sentences.length);
    for (const time of boundaries) labels[firstAtLeast(starts, time)] = 1;
    shows.push({ hearing: hearingOf(snapped, findLeadIns(snapped, soundscape.interludes)), labels });
  }
  return shows;
}

/**
 * A text model's logits, drawn at random. A real one finds joined stories far too easy to need correcting, and
 * this way the fusion model suits any model whose probabilities mean what they say.
 */
function drawLogits({ labels, hearing }: HeardShow, random: Random): Float32Array {
  const skill = between(random, TEXT_SKILL.least, TEXT_SKILL.most);
  const pauseWeight = between(random, 0, TEXT_PAUSE_WEIGHT);
  const lifts = hearing.pauses.map((pause) => pauseWeight * Math.log1p(pause));
  const prior = Math.log(mean(labels) / (1 - mean(labels)) / mean(lifts.map(Math.exp)));
  const normal = (): number =>
    Math.sqrt(-2 * Math.log(1 - random.uniform())) * Math.cos(2 * Math.PI * random.uniform());
  return labels.map((label, index) => prior + lifts[index]! + skill * (normal() + skill * (label - 0.5)));
}

/** A show played several times over, as real episodes are longer than those that are quick to hear. */
function lengthened({ hearing, labels }: HeardShow, times: number): HeardShow {
  const offsets = Array.from({ length: times }, (_, time) => time * labels.length);
  const moved = <Item>(
    items: Map<number, Item>,
    move: (item: Item, offset: number) => Item,
  ): Map<number, Item> =>
    new Map(
      offsets.flatMap((offset) =>
        [...items].map(([index, item]) => [index + offset, move(item, offset)] as const),
      ),
    );
  return {
    labels: Float32Array.from(offsets.flatMap(() => [...labels])),
    hearing: {
      longPause: hearing.longPause,
      pauses: offsets.flatMap(() => hearing.pauses),
      leadIns: moved(hearing.leadIns, (interlude) => interlude),
      repeats: moved(hearing.repeats, (others, offset) => others.map((other) => other + offset)),
    },
  };
}

/** The rows of several matrices, one after another. */
function stacked(matrices: Tensor[]): Tensor {
  const rows = runningTotals(matrices.map(({ dims }) => dims[0]!));
  const all = zeros([rows.at(-1)!, matrices[0]!.dims[1]!]);
  for (const [index, { data }] of matrices.entries()) all.data.set(data, rows[index]! * all.dims[1]!);
  return all;
}

function drawBatch(shows: HeardShow[], random: Random): Batch {
  const column = (values: Float32Array): Tensor => floats(values, [values.length, 1]);
  const parts = Array.from({ length: BATCH }, (): Record<string, Tensor> => {
    const show = lengthened(pick(random, shows), 1 + random.below(3));
    const logits = drawLogits(show, random);
    const probabilities = logits.map((logit) => 1 / (1 + Math.exp(-logit)));
    return {
      ...fusionInputs(show.hearing, probabilities),
      logits: column(logits),
      labels: column(show.labels),
    };
  });
  return Object.fromEntries(
    Object.keys(parts[0]!).map((name) => [name, stacked(parts.map((part) => part[name]!))]),
  );
}

function objective(root: Scope): Value {
  const [logits, labels] = ['logits', 'labels'].map((name) =>
    root.network.graph.input(name, 'float32', ['sentences', 1]),
  );
  return binaryCrossEntropy(logitShifts(root).add(logits!), labels!, labels!.mul(0).add(1));
}

/** Trains the fusion model to correct a text model's logits, within its bound. */
export async function fitFusion(shows: HeardShow[], seed: number, task: Task): Promise<Weights> {
  const batch = (random: Random): Batch => drawBatch(shows, random);
  const plan = {
    subject: 'the fusion model',
    objective,
    seed,
    steps: STEPS,
    batch,
    rate: triangular(1e-2),
    weightDecay: 0.1,
  };
  return (await fit(plan, { threads: 1, device: 'cpu' }, task)).learned;
}
