import { SegueError } from '../../../core/errors.ts';
import { Random } from '../../../core/random.ts';
import { clamp, mean } from '../../../core/statistics.ts';
import type { Task } from '../../../core/task.ts';
import { type BertConfig, bert, bertLayers, meanOfTokens } from '../../../features/bert.ts';
import type { TrainingConfig } from '../../../features/encoder.ts';
import type { TextModel } from '../../../features/text-model.ts';
import { digest } from '../../../files/digest.ts';
import { fit, meanLoss, triangular } from '../../../nn/fit.ts';
import { Graph } from '../../../nn/graph.ts';
import { gatherRows } from '../../../nn/layers.ts';
import { cosineLoss } from '../../../nn/losses.ts';
import type { Batch, Objective } from '../../../nn/optimiser.ts';
import type { Runtime } from '../../../nn/runtime.ts';
import { Scope } from '../../../nn/scope.ts';
import type { Session } from '../../../nn/session.ts';
import { floats, int32s, type Weights } from '../../../nn/tensor.ts';
import { drawPairs, type Pair, samplePairs } from './pairs.ts';

const USUAL = { pairs: 2000, tunedLayers: 2 };
const BATCH = 16;
const PASSES = 2;
/** Divided by the number of layers that learn, since fewer layers need a higher learning rate. */
const RATE = 4e-4;
const VALIDATION_SHARE = 0.25;

/** The frozen layers need no gradient, so they run apart, and in 8 bits where they can. */
function openFrozenLayers(
  runtime: Runtime,
  model: TextModel,
  layers: number,
  weights: Weights,
): Promise<Session> {
  const { precision } = runtime;
  return runtime.prepare(model.name, `first ${layers} layers 1 ${precision}`, async () => {
    const graph = new Graph();
    const ids = graph.input('ids', 'int32', ['batch', 'length']);
    const present = graph.input('present', 'float32', ['batch', 'length']);
    const config = { ...model.config, num_hidden_layers: layers };
    graph.output('states', bert(ids, present, new Scope({ graph, weights, precision }), config));
    return graph;
  });
}

function pairObjective(config: BertConfig, frozenLayers: number): Objective {
  return (scope) => {
    const { graph } = scope.network;
    const states = graph.input('states', 'float32', ['batch', 'length', config.hidden_size]);
    const present = graph.input('present', 'float32', ['batch', 'length']);
    const vectors = meanOfTokens(bertLayers(states, present, scope, config, frozenLayers), present);
    const side = (name: string) => gatherRows(vectors, graph.input(name, 'int32', ['pairs']));
    return cosineLoss(side('first'), side('second'), graph.input('targets', 'float32', ['pairs', 1]));
  };
}

/** Ghinassi et al.'s fine-tuning: neighbouring sentences' vectors learn to part at a boundary. */
export async function fineTune(
  runtime: Runtime,
  model: TextModel,
  setup: TrainingConfig,
  task: Task,
): Promise<Weights> {
  const layers = model.config.num_hidden_layers;
  const frozenLayers = setup.frozenLayers ?? layers - USUAL.tunedLayers;
  if (frozenLayers >= layers)
    throw new SegueError('usage', `${model.name} has ${layers} layers; freeze fewer, so that some learn.`);
  const { seed, pairs: most = USUAL.pairs } = setup;
  const pairs = samplePairs(model, setup.training, most, new Random(seed));
  const heldOutPairs = samplePairs(
    model,
    setup.validation,
    BATCH * Math.ceil((most * VALIDATION_SHARE) / BATCH),
    new Random(seed),
  );
  const weights = await model.weights(task);
  const objective = pairObjective(model.config, frozenLayers);

  const frozen = await openFrozenLayers(runtime, model, frozenLayers, weights);
  const toBatch = async (some: Pair[]): Promise<Batch> => {
    const tokens = model.pad(some.flatMap(({ first, second }) => [first, second]));
    return {
      states: (await frozen.run(tokens)).states!,
      present: tokens.present,
      first: int32s(some.map((_, index) => 2 * index)),
      second: int32s(some.map((_, index) => 2 * index + 1)),
      targets: floats(
        some.map(({ target }) => target),
        [some.length, 1],
      ),
    };
  };
  try {
    const heldOut: Batch[] = [];
    for (let first = 0; first < heldOutPairs.length; first += BATCH)
      heldOut.push(await toBatch(heldOutPairs.slice(first, first + BATCH)));
    const validate = heldOut.length
      ? (latest: Weights) => meanLoss(objective, new Map([...weights, ...latest]), heldOut, runtime)
      : undefined;
    const before = (setup.onTuned && (await validate?.(new Map()))) ?? 0;
    const steps = Math.ceil((PASSES * pairs.length) / BATCH);
    const fitted = await fit(
      {
        subject: `${model.name} on topics`,
        objective,
        weights,
        seed,
        steps,
        rounds: clamp(Math.round(steps / 50), 3, 10),
        batch: (random) => toBatch(drawPairs(pairs, BATCH, random)),
        rate: triangular(RATE / (layers - frozenLayers)),
        validate,
        checkpoint: setup.checkpoint(`topics-${digest([`${model.name} ${frozenLayers} ${most}`])}`),
      },
      runtime,
      task,
    );
    const targets = heldOutPairs.map(({ target }) => target);
    const constant = mean(targets.map((target) => target ** 2)) - mean(targets) ** 2;
    setup.onTuned?.({ before, after: Math.min(...fitted.scores), constant });
    return fitted.learned;
  } finally {
    await frozen.dispose();
  }
}
