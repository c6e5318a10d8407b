import { SegueError } from '../../core/errors.ts';
import { writeFileAtomic } from '../../files/atomic.ts';
import { digestWeights, encodeSafetensors, readSafetensors } from '../../nn/safetensors.ts';
import type { Weights } from '../../nn/tensor.ts';

const FORMAT = { format: 'segue-generator', version: '1' };

/** Sound events, parts of fragments, and words. */
export type GeneratorTask = 'sec' | 'fpc' | 'wc';

/** How often a generator names the right class. */
export interface Accuracy {
  /** Over one-second clips. */
  overall: number;
  clips: number;
  byClass: [label: string, accuracy: number][];
  /** Over the runs of clips that were cut from one sound, each run judged as a whole. */
  whole: number;
  sounds: number;
}

/** A trained embedding generator. */
export interface Generator {
  task: GeneratorTask;
  classes: string[];
  training: Accuracy;
  validation: Accuracy;
  /** On clips that had no part in training or in choosing the weights. */
  test?: Accuracy;
  /** The validation accuracy as training went on. */
  curve: number[];
  weights: Weights;
}

/** The file is safetensors, with the rest as JSON in its metadata. */
export function writeGenerator(path: string, { weights, ...record }: Generator): Promise<void> {
  const metadata = { ...FORMAT, record: JSON.stringify(record), checksum: digestWeights(weights) };
  return writeFileAtomic(path, encodeSafetensors({ weights, metadata }));
}

export async function readGenerator(path: string, task: GeneratorTask): Promise<Generator> {
  const { weights, metadata } = await readSafetensors(path);
  const refuse = (cause: string): SegueError =>
    new SegueError('model', `${path} ${cause}; give a file that \`segue generator ${task}\` wrote.`);
  if (metadata.format !== FORMAT.format) throw refuse('is not a generator');
  if (metadata.version !== FORMAT.version) throw refuse('was made by a newer Segue');
  if (metadata.checksum !== digestWeights(weights)) throw refuse('is damaged');
  const generator: Generator = { ...JSON.parse(metadata.record!), weights };
  if (generator.task !== task) throw refuse(`was trained for ${generator.task}`);
  return generator;
}
