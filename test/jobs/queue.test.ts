import { join } from 'node:path';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { segue } from '../support/cli.ts';
import { missing } from '../support/programs.ts';
import { cluster, freePort } from './cluster.ts';
import {
  childrenOf,
  recordIn,
  resultsIn,
  serve,
  slowEpisode,
  terseTranscript,
  until,
  write,
} from './support.ts';

test('an absent Redis is one sentence, without the password', async () => {
  const { code, stderr } = await segue([
    'worker',
    '--redis',
    `redis://:secret@127.0.0.1:${await freePort()}`,
  ]);
  expect(code).toBe(1);
  expect(stderr).toMatch(/^Can't reach Redis at 127\.0\.0\.1:\d+ \(connect ECONNREFUSED.*\.\n$/);
  expect(stderr).not.toContain('secret');
});

describe.skipIf(missing('redis-server'))('on a queue', () => {
  test.each([
    ['lacks the database', '', '/99', /out of range/],
    ['takes no writes', '--min-replicas-to-write 1', '', /NOREPLICAS/],
    ['is part of a cluster', '--cluster-enabled yes', '', /CROSSSLOT|CLUSTERDOWN/],
  ])('a worker stops at once if Redis %s', async (_, settings, database, cause) => {
    const { url } = await cluster(settings);
    const { code, stderr } = await segue(['worker', '--redis', url + database]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^Redis at \S+ refuses the queue .*\.\n$/)]);
    expect(stderr).toMatch(cause);
  });

  test('a Redis that is full is named', async () => {
    const { folder, submit } = await cluster('--maxmemory 1');
    const follower = submit(write(join(folder, 'ep.vtt'), terseTranscript()));
    expect(await follower.exited).toBe(1);
    expect(follower.output).toMatch(/Redis at \S+ refuses the queue \(OOM/);
  });

  test('200 jobs outlive killed workers and a killed Redis, with one whole result each', async () => {
    const { out, redis, startRedis, startWorker, submit } = await cluster();
    // Episodes are handed out in rations, so that each kill finds every worker in the middle of a job.
    const held: (() => void)[] = [];
    let ration = 0;
    const allow = (more: number) => {
      for (ration += more; ration > 0 && held.length > 0; ration--) held.shift()!();
    };
    const { url } = await serve((request, response) => {
      held.push(() => response.end(terseTranscript(Number(/\d+/.exec(request.url!)))));
      allow(0);
    });
    const advance = (jobs: number) => {
      allow(jobs);
      return until(() => ration === 0 && held.length === 3);
    };
    const workers = [1, 2, 3].map(() => startWorker('4s'));
    const follower = submit(...Array.from({ length: 200 }, (_, number) => `${url}/ep-${number}.vtt`));

    await advance(40);
    workers[0].signalGroup('SIGKILL');
    startWorker('4s');
    await advance(40);
    allow(40);
    await until(() => ration < 30);
    redis.signal('SIGKILL');
    await redis.exited;
    await until(() => follower.output.includes('Lost Redis'));
    await startRedis();
    await advance(10);
    workers[1].signal('SIGKILL');
    allow(Number.POSITIVE_INFINITY);

    expect(await follower.exited).toBe(0);
    const results = Object.entries(resultsIn(out));
    expect(results).toHaveLength(200);
    for (const [name, text] of results) {
      expect(JSON.parse(text).chapters.at(-1).endTime).toBe(350 + Number(/ep-(\d+)/.exec(name)![1]));
    }
    // A job whose lock ran out while Redis was away is run again, and finds its result in place.
    expect(recordIn(out).map(({ status }) => status)).toEqual(
      Array(200).fill(expect.stringMatching(/^(made|unchanged)$/)),
    );
  });

  test('a long job keeps its lock, goes to another worker when its own dies, and is finished on SIGTERM', async () => {
    const { port, out, startWorker, submit } = await cluster();
    const redis = new Redis(port, '127.0.0.1');
    onTestFinished(() => redis.disconnect());
    const { url, requests, release } = await slowEpisode();
    const first = startWorker('12s');
    const follower = submit(url);
    await until(() => requests.length === 1);
    const second = startWorker('12s');
    await until(() => second.output.includes('Ready'));

    // A child that can't even run its timers stands for one deep in inference.
    process.kill(childrenOf(first.pid)[0], 'SIGSTOP');
    const [lock] = await redis.keys('*:lock');
    const expiry = async () => Date.now() + (await redis.pttl(lock));
    await expect.poll(expiry).toBeGreaterThan((await expiry()) + 1000);
    expect(requests).toHaveLength(1);
    first.signalGroup('SIGKILL');
    await first.exited;
    // This spares the wait for it to run out.
    await redis.del(lock);
    await until(() => requests.length === 2);

    second.signalGroup('SIGTERM');
    await until(() => second.output.includes('Finishing'));
    release();
    expect(await Promise.all([second.exited, follower.exited])).toEqual([0, 0]);
    expect(Object.keys(resultsIn(out))).toEqual(['slow.chapters.json']);
  });

  test('work goes on without its follower; a bad file is tried once, and a failing download three times', async () => {
    const { folder, out, startWorker, submit } = await cluster();
    const { url, requests } = await serve((_, response) => response.writeHead(404).end());
    const inputs = [write(join(folder, 'good.vtt'), terseTranscript()), write(join(folder, 'bad.vtt'), '')];
    const leaver = submit(inputs[0]);
    await until(() => leaver.output.includes('no worker'));
    leaver.signal('SIGINT');
    expect(await leaver.exited).toBe(130);
    const worker = startWorker();
    await until(() => worker.output.includes('good.vtt: made'));

    const follower = submit(...inputs, `${url}/gone.mp3`);
    expect(await follower.exited).toBe(1);
    expect(follower.output).toMatch(/1 unchanged, 2 failed/);
    expect(requests).toHaveLength(3);
    expect(worker.output.match(/bad\.vtt: /g)).toHaveLength(1);
    expect(recordIn(out).map(({ status }) => status)).toEqual(['made', 'failed', 'failed']);
  });

  test('a worker runs a version 1 job, and refuses a later one', async () => {
    const { folder, port, out, startWorker } = await cluster();
    const queue = new Queue('segue', { connection: { host: '127.0.0.1', port } });
    onTestFinished(() => queue.close());
    const input = write(join(folder, 'ep.vtt'), terseTranscript());
    const output = { path: join(out, 'ep.chapters.json'), format: 'json' };
    const job = { input, options: { count: 2, minLength: 30 }, models: {}, output, repeatable: true };
    await queue.addBulk([2, 1].map((version) => ({ name: 'chapters', data: { version, job } })));
    startWorker();
    await until(async () => (await queue.getCompletedCount()) === 1);
    expect(JSON.parse(resultsIn(out)['ep.chapters.json']).chapters).toHaveLength(2);
    expect((await queue.getFailed())[0].failedReason).toMatch(/upgrade/);
  });
});
