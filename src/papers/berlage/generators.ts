import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Example } from '../../core/episode.ts';
import { Random } from '../../core/random.ts';
import { digest, digestFile } from '../../files/digest.ts';
import { partClips, soundClips, wordClips } from '../generator/clips.ts';
import { type Generator, type GeneratorTask, readGenerator, writeGenerator } from '../generator/file.ts';
import { fitGenerator, type GeneratorConfig } from '../generator/fit-generator.ts';
import { holdOutFold } from '../generator/train.ts';
import { findSounds } from '../joining/join.ts';
import type { StudyContext, StudyOptions } from '../study.ts';

/** The fold of ESC that `sec` is tested on. */
export const TEST_FOLD = 5;
const SEED = 1;

/** The shows that generators learn from, and the others, which the segmenter is tested on. */
export interface Shares {
  taught: Example[];
  tested: Example[];
}

async function clipsFor(
  name: GeneratorTask,
  { taught, tested }: Shares,
  { sounds, jingles }: StudyOptions,
): Promise<Pick<GeneratorConfig, 'clips' | 'test'>> {
  const random = new Random(SEED);
  if (name === 'wc') return { clips: wordClips(taught, random) };
  if (name === 'fpc') {
    const tunes = jingles ? random.shuffled(await findSounds(jingles)) : [];
    const unheard = tunes.splice(0, tunes.length / 4);
    return { clips: partClips(taught, tunes, random), test: partClips(tested, unheard, random) };
  }
  const clips = await soundClips(sounds!);
  return clips.some(({ fold }) => fold === TEST_FOLD) ? holdOutFold(clips, TEST_FOLD) : { clips };
}

/** Trains a generator, unless an earlier run left it in the report's folder. */
export async function studyGenerator(
  name: GeneratorTask,
  shares: Shares,
  options: StudyOptions,
  lab: StudyContext,
): Promise<Generator> {
  const data = await clipsFor(name, shares, options);
  const contents = [JSON.stringify(data)];
  for (const audio of new Set(data.clips.map((clip) => clip.audio)))
    contents.push(await digestFile(audio, lab.task));
  const path = join(options.output, 'generators', `${name}-${digest(contents).slice(0, 8)}.safetensors`);
  if (existsSync(path)) return readGenerator(path, name);
  const config = { task: name, ...data, seed: SEED, checkpoint: (key: string) => lab.checkpoint([key]) };
  const generator = await fitGenerator(config, lab.context.runtime, lab.task);
  await writeGenerator(path, generator);
  return generator;
}
