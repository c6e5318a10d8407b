import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Graph } from '../../src/nn/graph.ts';
import { Runtime } from '../../src/nn/runtime.ts';
import { floats } from '../../src/nn/tensor.ts';
import { scratchFolder } from '../support/cli.ts';

function newCache() {
  const runtime = new Runtime({ cacheFolder: scratchFolder(), threads: 1 });
  const build = vi.fn(async () => {
    const graph = new Graph();
    graph.output('y', graph.constant(floats(new Float32Array(20_000).fill(1))).add(2));
    return graph;
  });
  const run = async (variant = 'sum') =>
    (await (await runtime.prepare('maker/model', variant, build)).run({})).y.data[0];
  return { runtime, build, run, folder: join(runtime.store.folder, 'prepared') };
}

test.each(['onnx', 'weights'])(
  'a prepared graph is built once, and again if its .%s is damaged',
  async (part) => {
    const { build, run, folder } = newCache();
    expect([await run(), await run(), build.mock.calls.length]).toEqual([3, 3, 1]);
    writeFileSync(join(folder, readdirSync(folder).find((name) => name.endsWith(part))!), 'rubbish');
    expect([await run(), build.mock.calls.length]).toEqual([3, 2]);
  },
);

test('only a graph that nothing has opened for weeks is evicted', async () => {
  const { build, run, folder } = newCache();
  await run();
  const used = readdirSync(folder).sort();
  for (const name of ['abandoned.onnx', 'monthly.onnx']) writeFileSync(join(folder, name), '');
  for (const [name, days] of Object.entries({
    [used[0]]: 90,
    [used[1]]: 90,
    'abandoned.onnx': 90,
    'monthly.onnx': 31,
  })) {
    const time = new Date(Date.now() - days * 86_400_000);
    utimesSync(join(folder, name), time, time);
  }
  await run();
  expect([readdirSync(folder).sort(), build.mock.calls.length]).toEqual([
    [...used, 'monthly.onnx'].sort(),
    1,
  ]);
});

test('a cache that takes no writes still runs a graph', async () => {
  const { runtime, run } = newCache();
  writeFileSync(runtime.store.folder, '');
  expect(await run()).toBe(3);
});
