// One training step (forward, backward, clipping and Adam), against PyTorch on the same shapes and cores.

import { Random } from '../src/core/random.ts';
import { median } from '../src/core/statistics.ts';
import { usableCores } from '../src/files/cores.ts';
import { type Batch, Optimiser, type Problem } from '../src/nn/optimiser.ts';
import { floats, sizeOf, type Tensor } from '../src/nn/tensor.ts';
import { BANDS, FRAMES } from '../src/sound/embedder/mel.ts';
import { generatorObjective } from '../src/sound/embedder/network.ts';
import { CROP_SENTENCES } from '../src/training/crops.ts';
import { PRESETS } from '../src/training/presets.ts';
import { segmenterObjective } from '../src/training/train-segmenter.ts';
import type { Bench } from './support/area.ts';
import { execute, root } from './support/measure.ts';
import { pythonWith } from './support/python.ts';
import { printTable } from './support/table.ts';

export const flags = { threads: { type: 'string' } } as const;

interface Workload {
  name: string;
  problem: Omit<Problem, 'seed'>;
  batch: Batch;
  steps: number;
  /** For bench/training/steps.py. */
  peer: (string | number)[];
}

/** The medians over the timed steps. */
interface StepTime {
  seconds: number;
  cpuSeconds: number;
}

const WARM_UP_STEPS = 2;
const random = new Random(1);

function filled(dims: number[], value: (index: number) => number = () => random.uniform()): Tensor {
  return floats(
    Float32Array.from({ length: sizeOf(dims) }, (_, index) => value(index)),
    dims,
  );
}

function biLstm(): Workload {
  const { design, recipe } = PRESETS.ghinassi;
  const [steps, width] = [[CROP_SENTENCES, recipe.batch], 768];
  return {
    name: `BiLSTM 2 × 256, ${recipe.batch} × ${CROP_SENTENCES} sentences of ${width}`,
    problem: {
      objective: segmenterObjective({ ...design, encoders: [{ name: 'rob', width }], textModel: '' }, recipe),
      weights: new Map([
        ['segmenter.input.rob.mean', filled([width], () => 0.5)],
        ['segmenter.input.rob.deviation', filled([width], () => 0.3)],
      ]),
    },
    batch: {
      'features/rob': filled([...steps, width]),
      present: filled([...steps, 1], () => 1),
      targets: filled([...steps, 1], () => Number(random.uniform() < 0.03)),
    },
    steps: 8,
    peer: ['bilstm', ...steps, width],
  };
}

function cnn(): Workload {
  const [clips, classes] = [32, 10];
  return {
    name: `CNN, ${clips} clips of ${BANDS} × ${FRAMES}`,
    problem: { objective: generatorObjective(classes) },
    batch: {
      power: filled([clips, BANDS, FRAMES]),
      targets: filled([clips, classes], (index) =>
        Number(index % classes === Math.floor(index / classes) % classes),
      ),
    },
    steps: 40,
    peer: ['cnn', clips, BANDS, FRAMES, classes],
  };
}

async function timeSegue({ problem, batch, steps }: Workload, threads: number): Promise<StepTime> {
  const optimiser = await Optimiser.create({ ...problem, seed: 1 }, { threads, device: 'cpu' });
  const times: StepTime[] = [];
  for (let step = 1; step <= WARM_UP_STEPS + steps; step++) {
    const [start, cpuStart] = [performance.now(), process.cpuUsage()];
    await optimiser.step(batch, step, 1e-3, random);
    const { user, system } = process.cpuUsage(cpuStart);
    times.push({ seconds: (performance.now() - start) / 1000, cpuSeconds: (user + system) / 1e6 });
  }
  await optimiser.dispose();
  const typical = (kind: keyof StepTime): number =>
    median(times.slice(WARM_UP_STEPS).map((time) => time[kind]));
  return { seconds: typical('seconds'), cpuSeconds: typical('cpuSeconds') };
}

export async function run({ runs, flags }: Bench): Promise<void> {
  const threads = Number(flags.threads ?? usableCores());
  const python = await pythonWith('torch');
  const rows = [];
  for (const usual of [biLstm(), cnn()]) {
    const workload = { ...usual, steps: runs ?? usual.steps };
    const ours = await timeSegue(workload, threads);
    const settings = [threads, WARM_UP_STEPS, workload.steps, ...workload.peer].map(String);
    const theirs: StepTime = JSON.parse(
      (await execute([python, `${root}bench/training/steps.py`, ...settings])).stdout,
    );
    rows.push({
      Network: workload.name,
      'Segue (ms)': 1000 * ours.seconds,
      'PyTorch (ms)': 1000 * theirs.seconds,
      Ratio: ours.seconds / theirs.seconds,
      'Ratio of CPU time': ours.cpuSeconds / theirs.cpuSeconds,
    });
  }
  printTable(`One training step; threads: ${threads}`, rows);
}
