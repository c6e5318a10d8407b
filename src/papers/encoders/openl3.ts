// OpenL3 (Cramer et al. 2019) with 128 mel bands and 512 outputs, laid out as torchopenl3's.
import { SegueError } from '../../core/errors.ts';
import type { EncoderCode } from '../../features/encoder.ts';
import { relu } from '../../nn/activations.ts';
import type { Value } from '../../nn/graph.ts';
import type { Scope } from '../../nn/scope.ts';
import { Session } from '../../nn/session.ts';
import { decibels, powerSpectrum } from '../../nn/spectrogram.ts';
import { audioGraph, frozenBatchNorm, listenWith, readReleased } from './listening.ts';

const RELEASE = 'torchopenl3_mel128_env_512.pth.tar from github.com/torchopenl3/torchopenl3-models';
/** The network hears one second at a time. */
const SAMPLE_RATE = 48_000;
const FRAMING = { frame: 2048, hop: 242, window: 'hann' } as const;
const HIDDEN_LAYERS = 7;

/**
 * One second of samples → [1, bands, 199], in decibels of amplitude below the peak. The mel filters come with
 * the weights, since librosa has changed how it scales them.
 */
export function melSpectrogram(samples: Value, root: Scope): Value {
  const margin = (FRAMING.frame - (SAMPLE_RATE % FRAMING.hop)) / 2;
  const power = powerSpectrum(samples.op('Pad', [[margin, margin]]).reshape([1, 1, -1]), FRAMING);
  const levels = decibels(root.parameter('speclayer.mel_basis').matmul(power).op('Sqrt'));
  return levels.sub(levels.op('ReduceMax'));
}

/** One second of samples → [1, width] */
export function openL3(samples: Value, root: Scope): Value {
  const normalise = (x: Value, layer: number): Value =>
    frozenBatchNorm(x, root.at(`batch_normalization_${layer}`), 1e-3);
  const convolve = (x: Value, name: string): Value =>
    x.op('Conv', [root.at(name).parameter('weight'), root.at(name).parameter('bias')], {
      pads: [1, 1, 1, 1],
    });

  let x = normalise(melSpectrogram(samples, root).op('Unsqueeze', [[1]]), 1);
  for (let layer = 1; layer <= HIDDEN_LAYERS; layer++) {
    x = relu(normalise(convolve(x, `conv2d_${layer}`), layer + 1));
    if (layer % 2 === 0) x = x.op('MaxPool', [], { kernel_shape: [2, 2], strides: [2, 2] });
  }
  return convolve(x, 'audio_embedding_layer').op('GlobalMaxPool').reshape([1, -1]);
}

export const openl3: EncoderCode = {
  async read(file) {
    if (!file)
      throw new SegueError('model', `The openl3 encoder needs ${RELEASE}; give it as --weights openl3=FILE.`);
    const weights = await readReleased(file, 'OpenL3', 'speclayer.mel_basis');
    // The Fourier filters are half of the file, and are quick to make again.
    return new Map([...weights].filter(([name]) => !name.startsWith('speclayer.dft_')));
  },
  async load({ runtime }, weights) {
    const session = await Session.open(audioGraph(openL3, { weights }).encode(), runtime);
    return listenWith(session, { sampleRate: SAMPLE_RATE, longest: 1, padded: () => SAMPLE_RATE });
  },
};
