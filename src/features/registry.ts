import { statSync } from 'node:fs';
import { SegueError } from '../core/errors.ts';
import { cohesion, leaning } from './cohesion.ts';
import { context } from './context/encoder.ts';
import { discourse } from './discourse/encoder.ts';
import type { Encoder } from './encoder.ts';
import { minilm } from './minilm.ts';
import { folderEncoder, PAPER_ENCODERS } from './paper-encoders.ts';
import { RELATIVE_ENCODERS } from './relative.ts';
import { timing } from './timing.ts';

const ENCODERS = new Map<string, Encoder>(
  Object.entries({
    minilm,
    context,
    cohesion,
    leaning,
    timing,
    discourse,
    ...RELATIVE_ENCODERS,
    ...PAPER_ENCODERS,
  }),
);

export function encoderNamed(name: string): Encoder {
  const encoder = ENCODERS.get(name);
  if (encoder) return encoder;
  if (statSync(name, { throwIfNoEntry: false })?.isDirectory()) return folderEncoder(name);
  throw new SegueError(
    'usage',
    `There is no encoder or folder of features named "${name}"; choose from ${[...ENCODERS.keys()].join(', ')}.`,
  );
}
