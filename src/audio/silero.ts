// Silero VAD 6. With its small convolutions as matrix products over many frames, it takes under half the time.
import { fileURLToPath } from 'node:url';
import { relu, sigmoid } from '../nn/activations.ts';
import { Graph, type Value } from '../nn/graph.ts';
import { readSafetensors } from '../nn/safetensors.ts';
import { Scope } from '../nn/scope.ts';
import { Session } from '../nn/session.ts';
import type { Tensor } from '../nn/tensor.ts';
import { convolveSteps } from '../nn/unfold.ts';

const WEIGHTS = fileURLToPath(new URL('../../models/silero-vad.safetensors', import.meta.url));
/** Each frame is shown with this many samples of the one before. */
export const CONTEXT = 64;
/** The width of the LSTM's state. */
export const UNITS = 128;
const SPECTRA = { count: 4, frame: 256, hop: 128 };
const STRIDES = [1, 2, 2, 1];

/** `input` [frames, context + frame] and the LSTM's `h` and `c` → the `speech` in each frame, and the next state. */
export type Silero = Session<Record<'speech' | 'nextH' | 'nextC', Tensor>>;

/** [frames, samples] → [frames, spectra, bins] */
function magnitudes(input: Value, scope: Scope): Value {
  const { count, frame, hop } = SPECTRA;
  const hops = input.op('Pad', [[0, CONTEXT], undefined, [1]], { mode: 'reflect' }).reshape([0, -1, hop]);
  const pairs = Array.from({ length: 2 * count }, (_, at) => Math.ceil(at / 2));
  const basis = scope.parameter('weight').reshape([-1, frame]).transpose(1, 0);
  const spectra = hops.op('Gather', [pairs], { axis: 1 }).reshape([0, count, frame]).matmul(basis);
  const [real, imaginary] = input.graph.multiOp('Split', [spectra.mul(spectra)], 2, {
    axis: -1,
    num_outputs: 2,
  });
  return real!.add(imaginary!).op('Sqrt');
}

export async function openSilero(): Promise<Silero> {
  const graph = new Graph();
  const root = new Scope({ graph, weights: (await readSafetensors(WEIGHTS)).weights });
  let x = magnitudes(graph.input('input', 'float32', ['frames', 'samples']), root.at('stft'));
  for (const [index, stride] of STRIDES.entries())
    x = relu(convolveSteps(x, root.at('encoder', index), stride));
  const lstm = ['input', 'recurrent', 'bias'].map((name) => root.at('lstm').parameter(name));
  const state = ['h', 'c'].map((name) => graph.input(name, 'float32', [1, 1, UNITS]));
  const [hidden, h, c] = graph.multiOp('LSTM', [x, ...lstm, undefined, ...state], 3, { hidden_size: UNITS });
  const logits = relu(hidden!)
    .reshape([-1, UNITS])
    .matmul(root.parameter('output.weight').reshape([UNITS, 1]));
  graph.output('speech', sigmoid(logits.add(root.parameter('output.bias'))));
  graph.output('nextH', h!);
  graph.output('nextC', c!);
  // The network is too small to gain from more threads or another device.
  return Session.open(graph.encode(), { threads: 1, device: 'cpu' });
}
