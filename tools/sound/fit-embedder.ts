import { SAMPLE_RATE } from '../../src/audio/decode.ts';
import { atLevel } from '../../src/audio/levels.ts';
import { Random } from '../../src/core/random.ts';
import type { Task } from '../../src/core/task.ts';
import { fit, triangular } from '../../src/nn/fit.ts';
import type { Batch } from '../../src/nn/optimiser.ts';
import type { Hardware } from '../../src/nn/session.ts';
import { addScaled, row, type Weights, zeros } from '../../src/nn/tensor.ts';
import { LISTENING_LEVEL, MUSIC, spectrogramOf } from '../../src/sound/embedder/embedder.ts';
import { generatorObjective, stack } from '../../src/sound/embedder/network.ts';
import { between, excerptOf, type Library, muffle, pick, roomTone } from './library.ts';
import type { Take } from './takes.ts';

const CLIPS = 10_000;
const STEPS = 1500;
const BATCH = 32;
const PEAK_RATE = 3e-3;
const [SPEECH, ROOM, FIRST_NOISE] = [MUSIC + 1, MUSIC + 2, MUSIC + 3];

const noiseClasses = ({ noises }: Library): string[] => [...new Set(noises.map(({ label }) => label))];

/** A second of one class, or the part of one that ends a sound. */
function drawSound(
  library: Library,
  speech: Take[],
  random: Random,
): { label: number; samples: Float32Array } {
  const seconds = Math.min(1, between(random, 0.2, 4));
  const cut = (sound: Float32Array): Float32Array => atLevel(excerptOf(sound, seconds, random), 0);
  const draw = random.uniform();
  if (draw < 0.5) {
    // Two pieces at once stand in for fuller arrangements than the library has.
    const samples = cut(pick(random, library.music));
    if (draw < 0.2) addScaled(samples, cut(pick(random, library.music)), random.uniform());
    return { label: MUSIC, samples };
  }
  if (draw < 0.62) return { label: SPEECH, samples: cut(pick(random, speech).samples) };
  if (draw < 0.68) return { label: ROOM, samples: roomTone(Math.floor(seconds * SAMPLE_RATE), random) };
  const { label, samples } = pick(random, library.noises);
  return { label: FIRST_NOISE + noiseClasses(library).indexOf(label), samples: cut(samples) };
}

/** Trains the `sec` network to tell music from speech, a room, and each class of everyday sound. */
export async function fitEmbedder(
  library: Library,
  speech: Take[],
  seed: number,
  hardware: Hardware,
  task: Task,
): Promise<Weights> {
  const classes = FIRST_NOISE + noiseClasses(library).length;
  const random = new Random(seed);
  const clips = Array.from({ length: CLIPS }, () => {
    const { label, samples } = drawSound(library, speech, random);
    const level = LISTENING_LEVEL + between(random, -10, 5);
    const clip = atLevel(muffle(samples, Math.max(0, between(random, -0.8, 0.8))), level);
    addScaled(clip, atLevel(roomTone(clip.length, random), level + between(random, -70, -15)), 1);
    return { label, power: spectrogramOf(clip) };
  });
  const batch = (draws: Random): Batch => {
    const drawn = Array.from({ length: BATCH }, () => pick(draws, clips));
    const targets = zeros([BATCH, classes]);
    for (const [index, { label }] of drawn.entries()) row(targets, index)[label] = 1;
    return { power: stack(drawn.map(({ power }) => power)), targets };
  };
  const plan = { subject: 'the embedder', objective: generatorObjective(classes), seed, steps: STEPS, batch };
  return (await fit({ ...plan, rate: triangular(PEAK_RATE) }, hardware, task)).learned;
}
