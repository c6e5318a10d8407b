import { SegueError } from '../core/errors.ts';
import { cohesion } from './cohesion.ts';
import { context } from './context/encoder.ts';
import type { Encoder, EncoderCode } from './encoder.ts';
import { laf } from './laf.ts';
import { minilm } from './minilm.ts';
import { timing } from './timing.ts';

/** An encoder that the default models don't use, so that its code must not slow their start. */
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
    laf,
    rob: lazy('text', 1, async () => (await import('./topic/encoders.ts')).rob),
    top: lazy('text', 1, async () => (await import('./topic/encoders.ts')).top),
    'top-minilm': lazy('text', 1, async () => (await import('./topic/encoders.ts')).topMinilm),
    xvec: lazy('audio', 1, async () => (await import('./audio/xvec.ts')).xvec),
    openl3: lazy('audio', 1, async () => (await import('./audio/openl3.ts')).openl3),
    txt: lazy('text', 0, async () => (await import('./word-vectors.ts')).txt),
    sec: lazy('audio', 1, async () => (await import('./generator/encoder.ts')).generated('sec')),
    fpc: lazy('audio', 1, async () => (await import('./generator/encoder.ts')).generated('fpc')),
    wc: lazy('audio', 1, async () => (await import('./generator/encoder.ts')).generated('wc')),
    whisper: lazy('audio', 1, async () => (await import('./audio/whisper.ts')).whisper),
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
