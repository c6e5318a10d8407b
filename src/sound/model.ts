import { fileURLToPath } from 'node:url';
import { SegueError } from '../core/errors.ts';
import { writeFileAtomic } from '../files/atomic.ts';
import { digestWeights, encodeSafetensors, readSafetensors } from '../nn/safetensors.ts';
import { type Weights, withoutPrefix, withPrefix } from '../nn/tensor.ts';

export const SOUND_MODEL_PATH = fileURLToPath(new URL('../../models/sound.safetensors', import.meta.url));

const FORMAT = { format: 'segue-sound', version: '1' };

/** The two networks behind the correction. */
export interface SoundModel {
  /** A `sec` network, which embeds a second of sound. */
  embedder: Weights;
  /** Weighs what was heard before each sentence. */
  fusion: Weights;
}

export function writeSoundModel(path: string, { embedder, fusion }: SoundModel): Promise<void> {
  const weights = new Map([...withPrefix(embedder, 'embedder.'), ...withPrefix(fusion, 'fusion.')]);
  const metadata = { ...FORMAT, checksum: digestWeights(weights) };
  return writeFileAtomic(path, encodeSafetensors({ weights, metadata }));
}

let shipped: SoundModel | undefined;

/** The package's model. */
export async function soundModel(): Promise<SoundModel> {
  if (shipped) return shipped;
  const { weights, metadata } = await readSafetensors(SOUND_MODEL_PATH);
  if (metadata.version !== FORMAT.version || metadata.checksum !== digestWeights(weights))
    throw new SegueError('model', `${SOUND_MODEL_PATH} is damaged; install Segue again.`);
  shipped = { embedder: withoutPrefix(weights, 'embedder.'), fusion: withoutPrefix(weights, 'fusion.') };
  return shipped;
}
