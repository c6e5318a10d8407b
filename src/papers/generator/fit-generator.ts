import { SegueError } from '../../core/errors.ts';
import { groupBy } from '../../core/group.ts';
import { Random } from '../../core/random.ts';
import { clamp, mean } from '../../core/statistics.ts';
import type { Task } from '../../core/task.ts';
import { digest } from '../../files/digest.ts';
import { fit, triangular } from '../../nn/fit.ts';
import type { Batch } from '../../nn/optimiser.ts';
import type { Hardware } from '../../nn/session.ts';
import { addScaled, bytesOf, floats, row, type Weights, zeros } from '../../nn/tensor.ts';
import { CLIP_RATE, FRAMES, melPower } from '../../sound/embedder/mel.ts';
import { generatorObjective, openGenerator, stack } from '../../sound/embedder/network.ts';
import { type Clip, playClips } from './clips.ts';
import type { Accuracy, Generator, GeneratorTask } from './file.ts';

export interface GeneratorConfig {
  task: GeneratorTask;
  clips: Clip[];
  /** Scored once, at the end. */
  test?: Clip[];
  /** Default: 30, or as many as make 1,500 steps if that is fewer, and at least 10. */
  epochs?: number;
  /** A learning rate to keep throughout, such as the paper's 1e-6. Default: one that rises to 0.003 and falls. */
  rate?: number;
  seed: number;
  /** Names a checkpoint file by what it depends on. */
  checkpoint(key: string): string;
}

type Heard = Clip & { power: Float32Array };

const BATCH = 32;
const VALIDATION_SHARE = 0.1;
const PEAK_RATE = 3e-3;
const USUAL = { steps: 1500, fewestEpochs: 10, mostEpochs: 30 };
const ROUNDS = 20;
/** Training clips are made louder or softer by up to this many decibels. */
const GAIN = 6;

async function hear(clips: Clip[], task: Task): Promise<Heard[]> {
  const heard: Heard[] = [];
  for await (const [clip, samples] of playClips(clips, CLIP_RATE, task)) {
    heard.push({ ...clip, power: melPower(samples) });
    task.onProgress?.({ stage: 'train', subject: 'reading clips', done: heard.length, total: clips.length });
  }
  return heard;
}

/** Sets aside a tenth of the sources, spread evenly over the classes that they start with. */
function split(heard: Heard[], random: Random): { training: Heard[]; validation: Heard[] } {
  const sources = random.shuffled(groupBy(heard, ({ source }) => source));
  const byClass = groupBy(sources, ([first]) => first!.label).flat();
  const isAside = (index: number): boolean => index % (1 / VALIDATION_SHARE) === 0;
  return {
    training: byClass.filter((_, index) => !isAside(index)).flat(),
    validation: byClass.filter((_, index) => isAside(index)).flat(),
  };
}

/** Augments a clip with a random gain and a circular shift. A word isn't shifted, as it always opens its clip. */
function varied({ power }: Heard, rolls: boolean, random: Random): Float32Array {
  const gain = 10 ** ((GAIN * (2 * random.uniform() - 1)) / 10);
  const shift = rolls ? random.below(FRAMES) : 0;
  const result = new Float32Array(power.length);
  for (let first = 0; first < power.length; first += FRAMES) {
    for (let frame = 0; frame < FRAMES; frame++)
      result[first + frame] = gain * power[first + frame + shift - (frame + shift < FRAMES ? 0 : FRAMES)]!;
  }
  return result;
}

async function measure(
  weights: Weights,
  classes: string[],
  heard: Heard[],
  hardware: Hardware,
): Promise<Accuracy> {
  const logProbabilities = new Map<Heard, Float32Array>();
  const session = await openGenerator(weights, hardware);
  try {
    for (const clip of heard)
      logProbabilities.set(clip, (await session.run({ power: stack([clip.power]) })).logProbabilities.data);
  } finally {
    await session.dispose();
  }
  const isRight = (clips: Heard[]): number => {
    const votes = new Float32Array(classes.length);
    for (const clip of clips) addScaled(votes, logProbabilities.get(clip)!, 1);
    return Number(classes[votes.indexOf(Math.max(...votes))] === clips[0]!.label);
  };
  const share = (clips: Heard[]): number => mean(clips.map((clip) => isRight([clip])));
  const sounds = groupBy(heard, ({ audio, source, label }) => [audio, source, label].join('\n'));
  return {
    overall: share(heard),
    clips: heard.length,
    byClass: groupBy(heard, ({ label }) => label)
      .sort((left, right) => right.length - left.length)
      .map((clips) => [clips[0]!.label, share(clips)]),
    whole: mean(sounds.map(isRight)),
    sounds: sounds.length,
  };
}

/** Trains a generator to classify the clips, and keeps the weights with the best validation accuracy. */
export async function fitGenerator(
  config: GeneratorConfig,
  hardware: Hardware,
  task: Task,
): Promise<Generator> {
  const { seed, rate } = config;
  const heard = await hear(config.clips, task);
  const classes = [...new Set(heard.map(({ label }) => label))].sort();
  const { training, validation } = split(heard, new Random(seed));
  if (classes.length < 2 || training.length === 0) {
    const message = `The clips for ${config.task} are too few; give two or more classes, from several recordings or chapters.`;
    throw new SegueError('input', message);
  }
  const batch = (random: Random): Batch => {
    const drawn = Array.from({ length: BATCH }, () => training[random.below(training.length)]!);
    const targets = zeros([BATCH, classes.length]);
    for (const [index, { label }] of drawn.entries()) row(targets, index)[classes.indexOf(label)] = 1;
    return { power: stack(drawn.map((clip) => varied(clip, config.task !== 'wc', random))), targets };
  };
  const stepsInEpoch = Math.ceil(training.length / BATCH);
  const epochs =
    config.epochs ?? clamp(Math.round(USUAL.steps / stepsInEpoch), USUAL.fewestEpochs, USUAL.mostEpochs);
  const data = heard.flatMap(({ label, source, power }) => [label, source, bytesOf(floats(power))]);
  const { learned: weights, scores } = await fit(
    {
      subject: `${config.task} generator`,
      objective: generatorObjective(classes.length),
      seed,
      steps: epochs * stepsInEpoch,
      batch,
      rate: rate ? () => rate : triangular(PEAK_RATE),
      weightDecay: 0,
      validate: async (latest) => 1 - (await measure(latest, classes, validation, hardware)).overall,
      rounds: Math.max(ROUNDS, Math.round(epochs / 10)),
      patience: Number.POSITIVE_INFINITY,
      checkpoint: config.checkpoint(digest([...data, JSON.stringify([config.task, seed, epochs, rate])])),
    },
    hardware,
    task,
  );
  return {
    task: config.task,
    classes,
    training: await measure(weights, classes, training, hardware),
    validation: await measure(weights, classes, validation, hardware),
    test: config.test && (await measure(weights, classes, await hear(config.test, task), hardware)),
    curve: scores.map((error) => 1 - error),
    weights,
  };
}
