import { SAMPLE_RATE } from '../../audio/decode.ts';
import type { Value } from '../../nn/graph.ts';
import { decibels, melFilters, powerSpectrum } from '../../nn/spectrogram.ts';

const FRAME = 400;
const HOP = 160;

/** Samples [length] → [1, bands, length / 160], scaled to about ±1. */
export function logMel(samples: Value, bands: number): Value {
  const centred = samples.op('Pad', [[FRAME / 2, FRAME / 2 - HOP]], { mode: 'reflect' }).reshape([1, 1, -1]);
  const power = powerSpectrum(centred, { frame: FRAME, hop: HOP, window: 'hann' });
  return decibels(samples.graph.constant(melFilters(bands, FRAME, SAMPLE_RATE)).matmul(power))
    .div(40)
    .add(1);
}
