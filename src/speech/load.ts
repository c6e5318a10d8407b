import { clamp } from '../core/statistics.ts';
import type { Task } from '../core/task.ts';
import { usableMemory } from '../files/cores.ts';
import type { Runtime } from '../nn/runtime.ts';
import type { Weights } from '../nn/tensor.ts';
import { NetworkThread } from '../nn/thread.ts';
import { HEAD_SIZE, readConfig, type WhisperConfig } from './whisper/config.ts';
import { GRAPH_VERSION, hearingGraph, steppingGraph } from './whisper/graphs.ts';
import { loadVocabulary, type Vocabulary } from './whisper/vocabulary.ts';
import type { Methods, WorkerSetup } from './worker.ts';

/** One copy of Whisper. Interrupting it empties its batch. */
export type Replica = NetworkThread<Methods>;

/** A Whisper model that is ready to run. */
export interface Whisper {
  name: string;
  config: WhisperConfig;
  replicas: Replica[];
  /** How many windows a replica decodes at once. */
  batchSize: number;
  vocabulary: Vocabulary;
}

/** Node 20 starts threads only from JavaScript, so this leads to the built file from `src` and `dist` alike. */
const WORKER = new URL('../../dist/speech/worker.js', import.meta.url);
/** A window's cache grows with the decoder's layers and heads: this is room for 24 of whisper-base's. */
const CACHED_HEADS = 24 * 6 * 8;
/** One thread finds the speech, and can keep no more than these busy. */
const MOST_REPLICAS = 8;

function batchSizeFor({ decoderLayers, heads }: WhisperConfig): number {
  return clamp(Math.floor(CACHED_HEADS / (decoderLayers * heads)), 4, 32);
}

/** Copies on few cores each beat one copy on all. Beyond the first two, each needs two cores and spare memory. */
function countReplicas(threads: number, { heads, encoderLayers }: WhisperConfig): number {
  const bytes = 3e8 + 40 * encoderLayers * (heads * HEAD_SIZE) ** 2;
  const affordable = Math.floor(Math.min(threads / 2, usableMemory() / 4 / bytes));
  return clamp(affordable, Math.min(threads, 2), MOST_REPLICAS);
}

function startReplicas({ threads, device }: Runtime, config: WhisperConfig, batchSize: number): Replica[] {
  const count = device === 'cpu' ? countReplicas(threads, config) : 1;
  return Array.from({ length: count }, (_, index) => {
    const hardware = { device, threads: Math.floor((threads + index) / count) };
    return new NetworkThread(
      WORKER,
      { config, batchSize, hardware } satisfies WorkerSetup,
      'Speech recognition',
    );
  });
}

function variantOf(open: keyof Methods, { precision }: Runtime): string {
  return `whisper ${open} ${precision} ${GRAPH_VERSION}`;
}

/** Whether a model has been loaded on this machine before, and so needs no download. */
export function isWhisperPrepared(runtime: Runtime, name: string): Promise<boolean> {
  return runtime.isPrepared(name, variantOf('openStepping', runtime));
}

/** Opens both graphs in each replica. The weights are downloaded and read only if a graph must be built. */
async function openGraphs(
  runtime: Runtime,
  { name, config, replicas }: Omit<Whisper, 'vocabulary'>,
  task: Task,
): Promise<void> {
  const { precision } = runtime;
  let weights: Weights | undefined;
  for (const [open, build] of [
    ['openHearing', hearingGraph],
    ['openStepping', steppingGraph],
  ] as const) {
    await runtime.prepareFile(
      name,
      variantOf(open, runtime),
      async () => {
        weights ??= await runtime.weights(name, task);
        task.signal?.throwIfAborted();
        return build(weights, config, precision);
      },
      (path) => Promise.all(replicas.map((replica) => replica.call(open, path))),
    );
  }
}

/** `name` is a model on Hugging Face, or a folder. */
export async function loadWhisper(runtime: Runtime, name: string, task: Task): Promise<Whisper> {
  const config = await readConfig(runtime, name, task);
  const batchSize = batchSizeFor(config);
  const whisper = { name, config, batchSize, replicas: startReplicas(runtime, config, batchSize) };
  try {
    // The replicas' threads start while this one reads the vocabulary.
    const vocabulary = await loadVocabulary(runtime, name, task);
    await openGraphs(runtime, whisper, task);
    return { ...whisper, vocabulary };
  } catch (error) {
    await Promise.all(whisper.replicas.map((replica) => replica.dispose()));
    throw error;
  }
}
