import type { Value } from '../../nn/graph.ts';
import { floats, type Tensor } from '../../nn/tensor.ts';
import { SAMPLE_RATE } from './config.ts';

const FRAME = 400;
const HOP = 160;
const BINS = FRAME / 2 + 1;

/** The Fourier transform of a Hann-windowed frame, as filters [cosines and sines, 1, frame]. */
function fourierFilters(): Tensor {
  const filters = Float32Array.from({ length: 2 * BINS * FRAME }, (_, index) => {
    const row = Math.floor(index / FRAME);
    const phase = (2 * Math.PI * (index % FRAME)) / FRAME;
    const hann = (1 - Math.cos(phase)) / 2;
    return hann * (row < BINS ? Math.cos(row * phase) : Math.sin((row - BINS) * phase));
  });
  return floats(filters, [2 * BINS, 1, FRAME]);
}

/** Triangles of equal area [bands, bins] on Slaney's scale: linear up to 1 kHz (15 mel), then logarithmic. */
function melFilters(bands: number): Tensor {
  const step = Math.log(6.4) / 27;
  const topMel = 15 + Math.log(SAMPLE_RATE / 2 / 1000) / step;
  const corner = (index: number): number => {
    const mel = (topMel * index) / (bands + 1);
    return 1000 * (mel < 15 ? mel / 15 : Math.exp(step * (mel - 15)));
  };
  const filters = Float32Array.from({ length: bands * BINS }, (_, index) => {
    const band = Math.floor(index / BINS);
    const hertz = ((index % BINS) * SAMPLE_RATE) / FRAME;
    const [low, peak, high] = [corner(band), corner(band + 1), corner(band + 2)];
    const height = Math.min((hertz - low) / (peak - low), (high - hertz) / (high - peak));
    return (Math.max(height, 0) * 2) / (high - low);
  });
  return floats(filters, [bands, BINS]);
}

/** Samples [length] → [1, bands, length / 160]. As a convolution, it is ten times as fast as ONNX's STFT. */
export function logMel(samples: Value, bands: number): Value {
  const { graph } = samples;
  const centred = samples.op('Pad', [[FRAME / 2, FRAME / 2 - HOP]], { mode: 'reflect' }).reshape([1, 1, -1]);
  const spectrum = centred.op('Conv', [graph.constant(fourierFilters())], { strides: [HOP] });
  const [real, imaginary] = graph.multiOp('Split', [spectrum.mul(spectrum)], 2, { axis: 1, num_outputs: 2 });
  const mel = graph.constant(melFilters(bands)).matmul(real!.add(imaginary!));
  const bels = mel.op('Max', [1e-10]).op('Log').mul(Math.LOG10E);
  const floor = bels.op('ReduceMax').sub(8);
  return bels.op('Max', [floor]).add(4).div(4);
}
