// X-vectors (Snyder et al. 2018), laid out as SpeechBrain's spkrec-xvect-voxceleb.
import { SAMPLE_RATE } from '../../audio/decode.ts';
import { SegueError } from '../../core/errors.ts';
import type { EncoderCode } from '../../features/encoder.ts';
import type { Value } from '../../nn/graph.ts';
import { concat, linear } from '../../nn/layers.ts';
import type { Scope } from '../../nn/scope.ts';
import { Session } from '../../nn/session.ts';
import { decibels, powerSpectrum } from '../../nn/spectrogram.ts';
import { floats, type Tensor } from '../../nn/tensor.ts';
import { audioGraph, frozenBatchNorm, listenWith, readReleased } from './listening.ts';

const RELEASE = { model: 'speechbrain/spkrec-xvect-voxceleb', file: 'embedding_model.ckpt' };
const FRAMING = { frame: 400, hop: 160, window: 'hamming' } as const;
const DILATIONS = [1, 2, 3, 1, 1];
const EPSILON = 1e-5;
/** Seconds: the window that x-vectors are usually taken over, and the least that fills the network's view. */
const PIECE = { longest: 1.5, shortest: 0.15 };

/** [bands, bins] on HTK's mel scale. SpeechBrain's triangles fall as steeply as they rise. */
function melFilters(bands: number): Tensor {
  const bins = FRAMING.frame / 2 + 1;
  const corner = (index: number): number => 700 * ((1 + SAMPLE_RATE / 2 / 700) ** (index / (bands + 1)) - 1);
  const filters = Float32Array.from({ length: bands * bins }, (_, index) => {
    const band = Math.floor(index / bins);
    const hertz = ((index % bins) * SAMPLE_RATE) / FRAMING.frame;
    return Math.max(0, 1 - Math.abs(hertz - corner(band + 1)) / (corner(band + 1) - corner(band)));
  });
  return floats(filters, [bands, bins]);
}

const meanInTime = (x: Value): Value => x.op('ReduceMean', [[2]]);

/** Samples [length] → [1, bands, frames], less each band's mean. */
export function filterbank(samples: Value, bands: number): Value {
  const margin = FRAMING.frame / 2;
  const power = powerSpectrum(samples.op('Pad', [[margin, margin]]).reshape([1, 1, -1]), FRAMING);
  const levels = decibels(samples.graph.constant(melFilters(bands)).matmul(power));
  return levels.sub(meanInTime(levels));
}

/** Samples [length] → [1, width] */
export function xVector(samples: Value, root: Scope): Value {
  const blocks = root.at('blocks');
  let x = filterbank(samples, blocks.tensor('0.conv.weight').dims[1]!);
  DILATIONS.forEach((dilation, layer) => {
    const conv = blocks.at(3 * layer, 'conv');
    const reach = (dilation * (conv.tensor('weight').dims[2]! - 1)) / 2;
    x = x
      .op('Pad', [[0, 0, reach, 0, 0, reach]], { mode: 'reflect' })
      .op('Conv', [conv.parameter('weight'), conv.parameter('bias')], { dilations: [dilation] })
      .op('LeakyRelu');
    x = frozenBatchNorm(x, blocks.at(3 * layer + 2, 'norm'), EPSILON);
  });
  const mean = meanInTime(x);
  const variance = x
    .sub(mean)
    .op('ReduceSumSquare', [[2]])
    .div(x.shape(2).cast('float32').sub(1));
  const statistics = [mean, variance.op('Sqrt').add(EPSILON)].map((part) => part.reshape([1, -1]));
  return linear(concat(statistics), blocks.at(3 * DILATIONS.length + 1, 'w'));
}

export const xvec: EncoderCode = {
  async read(file, runtime, task) {
    const download = (): Promise<string> =>
      runtime.file(RELEASE.model, RELEASE.file, task).catch((cause) => {
        task.signal?.throwIfAborted();
        const message = `Can't download the xvec weights from ${RELEASE.model}; give its ${RELEASE.file} as --weights xvec=FILE.`;
        throw new SegueError('network', message, { cause });
      });
    return readReleased(file ?? (await download()), "SpeechBrain's x-vectors", 'blocks.16.w.weight');
  },
  async load({ runtime }, weights) {
    const session = await Session.open(audioGraph(xVector, { weights }).encode(), runtime);
    const padded = (length: number): number => Math.max(length, PIECE.shortest * SAMPLE_RATE);
    return listenWith(session, { sampleRate: SAMPLE_RATE, longest: PIECE.longest, padded });
  },
};
