import type { Value } from './graph.ts';
import { concat, flattenRows, linear } from './layers.ts';
import type { Scope } from './scope.ts';

type Values<Count extends number, Found extends Value[] = []> = Found['length'] extends Count
  ? Found
  : Values<Count, [...Found, Value]>;

/**
 * One direction of an LSTM, with PyTorch's order of gates. Where `mask` [time, batch, 1] is 0 the state
 * is cleared, so padding never reaches real steps from either side.
 */
function lstm(x: Value, mask: Value, scope: Scope, inputs: number, units: number, backwards: boolean): Value {
  const { graph } = x;
  // The input's share of every gate is one large product; only the recurrence goes step by step.
  const drive = linear(x, scope.at('input'), [inputs, 4 * units]); // [time, batch, 4 × units]
  const recurrent = scope.parameter('recurrent', { dims: [units, 4 * units], spread: 1 / Math.sqrt(units) });
  const learning = drive.needsGradient || recurrent.needsGradient;
  const blank = graph.op('Concat', [x.shape(1, 2), [units]], { axis: 0 }).op('ConstantOfShape');

  const [hidden, previousHidden, ...saved] = graph.scan(
    [blank, blank],
    [drive, mask],
    backwards,
    (state, items) => {
      const [h, c] = state as Values<2>;
      const [driven, present] = items as Values<2>;
      const z = driven.op('Add', [h.op('MatMul', [recurrent])]);
      const [zi, zf, zg, zo] = graph.multiOp('Split', [z], 4, { axis: -1, num_outputs: 4 }) as Values<4>;
      const [i, f, g, o] = [zi.op('Sigmoid'), zf.op('Sigmoid'), zg.op('Tanh'), zo.op('Sigmoid')];
      const nextC = f.mul(c).add(i.mul(g)).mul(present);
      const squashed = nextC.op('Tanh');
      const nextH = o.mul(squashed);
      return { state: [nextH, nextC], outputs: learning ? [nextH, h, c, i, f, g, o, squashed] : [nextH] };
    },
  ) as Values<2>;

  let gateGradient: Value | undefined;
  const throughTime = (up: Value): Value => {
    gateGradient ??= graph.scan([blank, blank], [up, mask, ...saved], !backwards, (state, items) => {
      const [laterH, laterC] = state as Values<2>;
      const [direct, present, c, i, f, g, o, squashed] = items as Values<8>;
      const dh = direct.add(laterH);
      const dc = dh.mul(o).mul(squashed.mul(squashed).complement()).add(laterC).mul(present);
      const dz = concat([
        dc.mul(g).mul(i).mul(i.complement()),
        dc.mul(c).mul(f).mul(f.complement()),
        dc.mul(i).mul(g.mul(g).complement()),
        dh.mul(squashed).mul(o).mul(o.complement()),
      ]);
      return { state: [dz.op('Gemm', [recurrent], { transB: 1 }), dc.mul(f)], outputs: [dz] };
    })[0]!;
    return gateGradient;
  };
  return hidden.withGradient(
    [drive, throughTime],
    [recurrent, (up) => flattenRows(previousHidden).matmul(flattenRows(throughTime(up)), { flipLeft: true })],
  );
}

/** [time, batch, inputs] → [time, batch, 2 × units] */
export function biLstm(x: Value, mask: Value, scope: Scope, inputs: number, units: number): Value {
  return concat([
    lstm(x, mask, scope.at('forward'), inputs, units, false),
    lstm(x, mask, scope.at('backward'), inputs, units, true),
  ]);
}
