import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { expect, test } from 'vitest';
import { Graph } from '../../src/nn/graph.ts';
import { release } from '../../src/nn/release.ts';
import { Session } from '../../src/nn/session.ts';
import { floats } from '../../src/nn/tensor.ts';

test("a worker thread can't run networks with the runtime's telemetry on", async () => {
  const program = `import('${new URL('../../dist/nn/session.js', import.meta.url)}')
    .then(({ Session }) => Session.open('none.onnx', { threads: 1, device: 'cpu' }))`;
  // Were the guard to fail, the runtime would still read this, and send nothing.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const [error] = await once(new Worker(program, { eval: true, env: {} }), 'error');
  expect(error.message).toMatch(/ORT_DISABLE_TELEMETRY=1 in the main thread/);
});

test('float16 goes out and comes in as its bits, and a released output is empty', async () => {
  const convert = async (x, to) => {
    const graph = new Graph();
    graph.output('y', graph.input('x', x.type).cast(to));
    return (await (await Session.open(graph.encode(), { threads: 1, device: 'cpu' })).run({ x })).y;
  };
  const half = await convert(floats([1, -2]), 'float16');
  expect(half.data).toEqual(Uint16Array.of(0x3c00, 0xc000));
  expect(await convert(half, 'float32')).toEqual(floats([1, -2]));
  release([half]);
  expect(half.data).toHaveLength(0);
});
