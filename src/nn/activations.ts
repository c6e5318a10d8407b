import type { Value } from './graph.ts';

export function sigmoid(x: Value): Value {
  const y = x.op('Sigmoid');
  return y.withGradient([x, (up) => up.mul(y).mul(y.complement())]);
}

export function tanh(x: Value): Value {
  const y = x.op('Tanh');
  return y.withGradient([x, (up) => up.mul(y.mul(y).complement())]);
}

export function relu(x: Value): Value {
  const y = x.op('Relu');
  return y.withGradient([x, (up) => up.mul(y.op('Sign'))]);
}

/** `x Φ(x)`, the exact form that BERT and Whisper use. */
export function gelu(x: Value): Value {
  const slope = (): Value => {
    const cumulative = x.mul(Math.SQRT1_2).op('Erf').add(1).mul(0.5);
    const density = x.mul(x).mul(-0.5).op('Exp');
    return cumulative.add(x.mul(density).mul(1 / Math.sqrt(2 * Math.PI)));
  };
  return x.op('Gelu').withGradient([x, (up) => up.mul(slope())]);
}

/** `x σ(x)`, which gates Llama's feed-forward layers. */
export function silu(x: Value): Value {
  const slope = (): Value => {
    const gate = x.op('Sigmoid');
    return gate.mul(gate.complement().mul(x).add(1));
  };
  return x
    .op('com.microsoft.QuickGelu', [], { alpha: { float: 1 } })
    .withGradient([x, (up) => up.mul(slope())]);
}

/** Over the last axis. */
export function softmax(x: Value): Value {
  const y = x.op('Softmax');
  return y.withGradient([x, (up) => y.mul(up.sub(up.mul(y).op('ReduceSum', [[-1]])))]);
}
