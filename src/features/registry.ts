import { SegueError } from '../core/errors.ts';
import { cohesion } from './cohesion.ts';
import { context } from './context/encoder.ts';
import type { Encoder, EncoderCode } from './encoder.ts';
import { minilm } from './minilm.ts';
import { timing } from './timing.ts';

/** A paper's encoder. The default models use none, so its code is imported only for a model that names it. */
function lazy(
  modality: Encoder['modality'],
  cacheVersion: number,
  code: () => Promise<EncoderCode>,
): Encoder {
  return {
    modality,
    cacheVersion,
    read: async (...request) => (await code()).read?.(...request),
    load: async (...request) => (await code()).load(...request),
    train: async (...request) => (await code()).train?.(...request) ?? new Map(),
  };
}

const ENCODERS = new Map<string, Encoder>(
  Object.entries({
    minilm,
    context,
    cohesion,
    timing,
    laf: lazy('timing', 0, async () => (await import('../papers/encoders/laf.ts')).laf),
    rob: lazy('text', 1, async () => (await import('../papers/encoders/topic/encoders.ts')).rob),
    top: lazy('text', 1, async () => (await import('../papers/encoders/topic/encoders.ts')).top),
    'top-minilm': lazy(
      'text',
      1,
      async () => (await import('../papers/encoders/topic/encoders.ts')).topMinilm,
    ),
    xvec: lazy('audio', 1, async () => (await import('../papers/encoders/xvec.ts')).xvec),
    openl3: lazy('audio', 1, async () => (await import('../papers/encoders/openl3.ts')).openl3),
    txt: lazy('text', 0, async () => (await import('../papers/encoders/word-vectors.ts')).txt),
    sec: lazy('audio', 1, async () => (await import('../papers/generator/encoder.ts')).generated('sec')),
    fpc: lazy('audio', 1, async () => (await import('../papers/generator/encoder.ts')).generated('fpc')),
    wc: lazy('audio', 1, async () => (await import('../papers/generator/encoder.ts')).generated('wc')),
    whisper: lazy('audio', 1, async () => (await import('../papers/encoders/whisper.ts')).whisper),
  }),
);

export function encoderNamed(name: string): Encoder {
  const encoder = ENCODERS.get(name);
  if (encoder) return encoder;
  throw new SegueError(
    'usage',
    `There is no encoder named "${name}"; choose from ${[...ENCODERS.keys()].join(', ')}.`,
  );
}
