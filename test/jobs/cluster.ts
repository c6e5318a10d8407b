import { join } from 'node:path';
import { scratchFolder } from '../support/cli.ts';
import { serve, start, startSegue, until } from './support.ts';

export async function freePort() {
  const { port, close } = await serve(() => {});
  await close();
  return port;
}

/** A Redis of the test's own, and the ways to start its workers and submitters. */
export async function cluster(settings = '') {
  const [folder, port] = [scratchFolder(), await freePort()];
  const url = `redis://127.0.0.1:${port}`;
  const out = join(folder, 'out');
  const startRedis = async () => {
    const redis = start(
      'redis-server',
      `--bind 127.0.0.1 --port ${port} --appendonly yes --dir ${folder} ${settings}`.trim().split(' '),
    );
    await until(() => redis.output.includes('Ready to accept'));
    return redis;
  };
  return {
    folder,
    port,
    url,
    out,
    startRedis,
    redis: await startRedis(),
    /** A worker that a busy machine holds up for half its `lockTime` may lose its job to another. */
    startWorker: (lockTime = '10m') =>
      startSegue(['worker', '--redis', url, '--threads', '1', '--no-cache', '--lock-time', lockTime]),
    submit: (...args: string[]) => startSegue([...args, '--out-dir', out, '--redis', url]),
  };
}
