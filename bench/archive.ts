// Batches and queues: throughput and memory over many transcripts, scaling with workers, and the queue's cost.
// It needs Linux (for `taskset`), two cores and `redis-server`.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Random } from '../src/core/random.ts';
import { sum } from '../src/core/statistics.ts';
import { findEpisodes } from '../src/files/episodes.ts';
import type { Bench } from './support/area.ts';
import { type Command, execute, root, segue } from './support/measure.ts';
import { printTable } from './support/table.ts';

export const onRequest = true;
export const flags = { count: { type: 'string', default: '1000' } } as const;

/** A finished batch, from its record. */
interface Batch {
  seconds: number;
  hours: number;
  /** The time inside the jobs themselves. */
  jobSeconds: number;
}

async function emptyFolder(path: string): Promise<string> {
  await rm(path, { recursive: true, force: true });
  await mkdir(path, { recursive: true });
  return path;
}

/** A folder of links to `count` transcripts, which repeat if there are too few. */
async function archiveOf(transcripts: string[], count: number, path: string): Promise<string> {
  await emptyFolder(path);
  for (let index = 0; index < count; index++) {
    await symlink(resolve(transcripts[index % transcripts.length]!), join(path, `${index}.vtt`));
  }
  return path;
}

async function runBatch(input: string, ...more: string[]): Promise<Batch> {
  const out = await emptyFolder(`${input}-out`);
  const start = performance.now();
  await execute(segue(input, '--out-dir', out, '--no-cache', ...more));
  const seconds = (performance.now() - start) / 1000;
  const lines = (await readFile(join(out, 'segue-record.jsonl'), 'utf8')).trim().split('\n');
  const entries: { duration: number; seconds: number }[] = lines.map((line) => JSON.parse(line));
  const hours = sum(entries.map(({ duration }) => duration)) / 3600;
  return { seconds, hours, jobSeconds: sum(entries.map((entry) => entry.seconds)) };
}

/** The resident memory of the command that this process is running, and of its children. */
async function megabytesInUse(): Promise<number> {
  const { stdout } = await execute(['ps', '-A', '-o', 'pid=,ppid=,rss=']);
  const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const children = rows.filter(([, parent]) => parent === process.pid).map(([pid]) => pid);
  const family = rows.filter(([pid, parent]) => children.includes(pid) || children.includes(parent));
  return sum(family.map(([, , kilobytes]) => kilobytes!)) / 1024;
}

async function benchBatch(input: string, count: number): Promise<void> {
  const samples: number[] = [];
  const sampler = setInterval(async () => samples.push(await megabytesInUse()), 2000);
  const { seconds, hours } = await runBatch(input, '--threads', '2').finally(() => clearInterval(sampler));
  const peaks = [0, 1, 2, 3].map((quarter) => {
    const part = samples.slice((samples.length * quarter) / 4, (samples.length * (quarter + 1)) / 4);
    return Math.max(0, ...part).toFixed(0);
  });
  printTable('A batch of transcripts on two cores', [
    {
      Transcripts: count,
      'Hours of programme': hours,
      Seconds: seconds,
      'Hours per hour': (hours * 3600) / seconds,
      'Peak MB in each quarter, all processes': peaks.join(', '),
    },
  ]);
}

/** Starts programs, waits for each to say that it is ready, and stops them after `work`. */
async function whileRunning<Result>(commands: Command[], work: () => Promise<Result>): Promise<Result> {
  const children: ChildProcess[] = [];
  try {
    for (const [program, ...args] of commands) {
      const child = spawn(program!, args);
      await once(child, 'spawn');
      children.push(child);
      let output = '';
      for (const stream of [child.stdout, child.stderr]) {
        stream.on('data', (text) => {
          output += text;
        });
      }
      while (!output.includes('Ready')) {
        if (child.exitCode !== null) throw new Error(`${program} stopped: ${output}`);
        await setTimeout(50);
      }
    }
    return await work();
  } finally {
    await Promise.all(children.map((child) => child.kill() && once(child, 'exit')));
  }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function benchQueue(transcripts: string[], count: number, work: string): Promise<void> {
  const [port, data] = [await freePort(), await emptyFolder(join(work, 'redis'))];
  const url = `redis://127.0.0.1:${port}`;
  const redis = [
    'redis-server',
    '--bind',
    '127.0.0.1',
    '--port',
    `${port}`,
    '--appendonly',
    'yes',
    '--dir',
    data,
  ];
  const tiny = join(work, 'tiny.vtt');
  await writeFile(tiny, 'WEBVTT\n\n00:00.000 --> 00:05.000\nToday we talk about growing tomatoes.\n');
  const warmUp = await archiveOf([`${root}examples/show.vtt`], 4, join(work, 'warm-up'));
  const onWorkers = (workers: number, input: string): Promise<Batch> => {
    const worker = (core: number): Command => [
      'taskset',
      '-c',
      `${core}`,
      ...segue('worker', '--redis', url, '--threads', '1'),
    ];
    return whileRunning([0, 1].slice(0, workers).map(worker), async () => {
      await runBatch(warmUp, '--redis', url);
      return runBatch(input, '--redis', url);
    });
  };

  await whileRunning([redis], async () => {
    const input = await archiveOf(transcripts, Math.ceil(count / 10), join(work, 'queued'));
    const batches = [await onWorkers(1, input), await onWorkers(2, input)];
    printTable(
      `One-core workers, on ${Math.ceil(count / 10)} transcripts`,
      batches.map(({ seconds, hours }, index) => ({
        Workers: index + 1,
        Seconds: seconds,
        'Hours per hour': (hours * 3600) / seconds,
        'Speed-up': batches[0]!.seconds / seconds,
      })),
    );
    // Everything outside the jobs counts against the queue, even the submitter's start-up.
    const { seconds, jobSeconds } = await onWorkers(1, await archiveOf([tiny], count, join(work, 'tiny')));
    printTable("The queue's cost", [
      {
        Jobs: count,
        Seconds: seconds,
        'In the jobs': jobSeconds,
        'Queue, ms a job': ((seconds - jobSeconds) * 1000) / count,
      },
    ]);
  });
}

export async function run({ data, work, flags: values }: Bench): Promise<void> {
  const count = Number(values.count);
  const episodes = await findEpisodes(data ? join(data, 'podcasts/train') : `${root}examples`);
  const transcripts = new Random(1).shuffled(episodes.flatMap(({ transcript }) => transcript ?? []));
  await benchBatch(await archiveOf(transcripts, count, join(work, 'batch')), count);
  await benchQueue(transcripts, count, work);
}
