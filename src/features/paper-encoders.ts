import type { Asset } from '../core/stage.ts';
import { whisperAsset } from '../speech/whisper/config.ts';
import type { Encoder, EncoderCode } from './encoder.ts';
import { ROBERTA } from './sentence-encoder.ts';
import { textModelAsset } from './text-model.ts';

/** A paper's encoder. The default models use none, so its code is imported only for a model that names it. */
function lazy(
  modality: Encoder['modality'],
  cacheVersion: number,
  code: () => Promise<EncoderCode>,
  assets?: Encoder['assets'],
): Encoder {
  return {
    modality,
    cacheVersion,
    assets,
    read: async (...request) => (await code()).read?.(...request),
    load: async (...request) => (await code()).load(...request),
    train: async (...request) => (await code()).train?.(...request) ?? new Map(),
  };
}

const topic = () => import('../papers/encoders/topic/encoders.ts');
const roberta = (): Asset[] => [textModelAsset(ROBERTA)];

export const PAPER_ENCODERS: Record<string, Encoder> = {
  laf: lazy('timing', 0, async () => (await import('../papers/encoders/laf.ts')).laf),
  rob: lazy('text', 1, async () => (await topic()).rob, roberta),
  top: lazy('text', 1, async () => (await topic()).top, roberta),
  'top-minilm': lazy(
    'text',
    1,
    async () => (await topic()).topMinilm,
    (textModel) => [textModelAsset(textModel)],
  ),
  xvec: lazy('audio', 1, async () => (await import('../papers/encoders/xvec.ts')).xvec),
  openl3: lazy('audio', 1, async () => (await import('../papers/encoders/openl3.ts')).openl3),
  txt: lazy('text', 0, async () => (await import('../papers/encoders/word-vectors.ts')).txt),
  sec: lazy('audio', 1, async () => (await import('../papers/generator/encoder.ts')).generated('sec')),
  fpc: lazy('audio', 1, async () => (await import('../papers/generator/encoder.ts')).generated('fpc')),
  wc: lazy('audio', 1, async () => (await import('../papers/generator/encoder.ts')).generated('wc')),
  whisper: lazy(
    'audio',
    1,
    async () => (await import('../papers/encoders/whisper.ts')).whisper,
    () => [whisperAsset()],
  ),
};

/** A folder of `.npy` features, which serves as an encoder under its path. */
export function folderEncoder(folder: string): Encoder {
  return lazy('precomputed', 0, async () =>
    (await import('../papers/encoders/feature-folder.ts')).featureFolder(folder),
  );
}
