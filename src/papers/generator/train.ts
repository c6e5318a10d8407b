import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { SegueError } from '../../core/errors.ts';
import { Random } from '../../core/random.ts';
import type { Task } from '../../core/task.ts';
import { PipelineContext } from '../../pipeline/context.ts';
import type { SegueOptions } from '../../pipeline/options.ts';
import { readExamples } from '../../training/examples.ts';
import { findSounds } from '../joining/join.ts';
import { type Clip, partClips, soundClips, wordClips } from './clips.ts';
import { type Generator, type GeneratorTask, writeGenerator } from './file.ts';
import { fitGenerator, type GeneratorConfig } from './fit-generator.ts';

export interface GeneratorOptions
  extends Omit<SegueOptions, 'model'>,
    Pick<GeneratorConfig, 'epochs' | 'rate'> {
  /** Where the generator goes. Checkpoints are kept in `<output>.checkpoints` until it is done. */
  output: string;
  /** For `sec`: one of ESC's folds to leave out and test on. */
  testFold?: number;
  /** For `fpc`: a folder of sounds for its fourth class. */
  jingles?: string;
  /** Default: 1. */
  seed?: number;
}

/** Parts ESC's clips into one fold to test on, and the rest. */
export function holdOutFold(all: Clip[], fold: number): Pick<GeneratorConfig, 'clips' | 'test'> {
  const test = all.filter((clip) => clip.fold === fold);
  if (test.length === 0)
    throw new SegueError('usage', `No sound is in fold ${fold}; ESC's table has folds 1 to 5.`);
  return { clips: all.filter((clip) => clip.fold !== fold), test };
}

/**
 * Trains one of Berlage et al.'s embedding generators, and writes it to `options.output`. `folder` holds
 * labelled sounds for `sec`, and episodes with chapters for `fpc` and `wc`.
 */
export async function trainGenerator(
  name: GeneratorTask,
  folder: string,
  options: GeneratorOptions,
  task: Task = {},
): Promise<Generator> {
  const { output, testFold, epochs, rate, seed = 1 } = options;
  if (testFold && name !== 'sec') throw new SegueError('usage', 'Only sec has folds; leave out --test-fold.');
  if (options.jingles && name !== 'fpc')
    throw new SegueError('usage', 'Only fpc hears jingles; leave out --jingles.');
  const { runtime, transcriber } = new PipelineContext(options);
  const collect = async (): Promise<Clip[]> => {
    if (name === 'sec') return soundClips(folder);
    const jingles = options.jingles ? await findSounds(options.jingles) : [];
    const examples = await readExamples([folder], transcriber, task, [name], { wordTimes: name === 'wc' });
    return name === 'fpc'
      ? partClips(examples, jingles, new Random(seed))
      : wordClips(examples, new Random(seed));
  };
  const clips = await collect().finally(() => transcriber.dispose());

  const checkpoints = `${output}.checkpoints`;
  const checkpoint = (key: string): string => join(checkpoints, `${key}.safetensors`);
  const data = testFold ? holdOutFold(clips, testFold) : { clips };
  const generator = await fitGenerator(
    { task: name, ...data, epochs, rate, seed, checkpoint },
    runtime,
    task,
  );
  await writeGenerator(output, generator);
  await rm(checkpoints, { recursive: true, force: true });
  return generator;
}
