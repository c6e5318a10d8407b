import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { expect, test } from 'vitest';

test("a worker thread can't run networks with the runtime's telemetry on", async () => {
  const program = `import('${new URL('../../dist/nn/session.js', import.meta.url)}')
    .then(({ Session }) => Session.open('none.onnx', { threads: 1, device: 'cpu' }))`;
  // Were the guard to fail, the runtime would still read this, and send nothing.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const [error] = await once(new Worker(program, { eval: true, env: {} }), 'error');
  expect(error.message).toMatch(/ORT_DISABLE_TELEMETRY=1 in the main thread/);
});
