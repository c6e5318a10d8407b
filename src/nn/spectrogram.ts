import type { Value } from './graph.ts';
import { floats, type Tensor } from './tensor.ts';

/** How samples are cut into frames. */
export interface Framing {
  frame: number;
  hop: number;
  window: 'hann' | 'hamming';
}

const WINDOW_LEVEL = { hann: 0.5, hamming: 0.54 };

/** The Fourier transform of a windowed frame, as filters [cosines and sines, 1, frame]. */
function fourierFilters({ frame, window }: Framing): Tensor {
  const bins = frame / 2 + 1;
  const level = WINDOW_LEVEL[window];
  const filters = Float32Array.from({ length: 2 * bins * frame }, (_, index) => {
    const row = Math.floor(index / frame);
    const phase = (2 * Math.PI * (index % frame)) / frame;
    const taper = level - (1 - level) * Math.cos(phase);
    return taper * (row < bins ? Math.cos(row * phase) : Math.sin((row - bins) * phase));
  });
  return floats(filters, [2 * bins, 1, frame]);
}

/**
 * Padded samples [batch, 1, length] → [batch, frame / 2 + 1, frames]. As a convolution, it is ten times
 * as fast as ONNX's STFT.
 */
export function powerSpectrum(samples: Value, framing: Framing): Value {
  const { graph } = samples;
  const spectrum = samples.op('Conv', [graph.constant(fourierFilters(framing))], { strides: [framing.hop] });
  const [real, imaginary] = graph.multiOp('Split', [spectrum.mul(spectrum)], 2, { axis: 1, num_outputs: 2 });
  return real!.add(imaginary!);
}

/** Triangles of equal area [bands, bins] on Slaney's scale: linear up to 1 kHz (15 mel), then logarithmic. */
export function melFilters(bands: number, frame: number, sampleRate: number): Tensor {
  const bins = frame / 2 + 1;
  const step = Math.log(6.4) / 27;
  const topMel = 15 + Math.log(sampleRate / 2 / 1000) / step;
  const corner = (index: number): number => {
    const mel = (topMel * index) / (bands + 1);
    return 1000 * (mel < 15 ? mel / 15 : Math.exp(step * (mel - 15)));
  };
  const filters = Float32Array.from({ length: bands * bins }, (_, index) => {
    const band = Math.floor(index / bins);
    const hertz = ((index % bins) * sampleRate) / frame;
    const [low, peak, high] = [corner(band), corner(band + 1), corner(band + 2)];
    const height = Math.min((hertz - low) / (peak - low), (high - hertz) / (high - peak));
    return (Math.max(height, 0) * 2) / (high - low);
  });
  return floats(filters, [bands, bins]);
}

/** Power [batch, bands, frames] in decibels, no more than 80 below each item's peak. */
export function decibels(power: Value): Value {
  const levels = power
    .op('Max', [1e-10])
    .op('Log')
    .mul(10 * Math.LOG10E);
  return levels.op('Max', [levels.op('ReduceMax', [[1, 2]]).sub(80)]);
}
