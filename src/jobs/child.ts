// The program that a pool's child processes run: one job at a time, with the models kept loaded.
import type { Progress } from '../core/task.ts';
import type { SegueOptions } from '../pipeline/options.ts';
import type { Segue } from '../pipeline/segue.ts';
import type { Job } from './job.ts';
import { type FromChild, type ToChild, toFailure } from './messages.ts';

const PROGRESS_INTERVAL_MS = 100;

// A terminal or a service manager signals the whole group. The parent decides what becomes of the job.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGBREAK']) process.on(signal, () => {});
// The channel closes however the parent ends, even by SIGKILL.
process.on('disconnect', () => {
  // Once the other exit hooks have tidied up, nothing is worth waiting for a busy or blocked thread.
  process.on('exit', () => process.kill(process.pid, 'SIGKILL'));
  process.exit();
});

const imports = Promise.all([import('../pipeline/segue.ts'), import('./run-job.ts')]);
let loaded: { key: string; segue: Segue } | undefined;
let current = new AbortController();

function send(message: FromChild): void {
  // With a callback, a closed channel is no uncaught error.
  process.send?.(message, () => {});
}

/** Keeps one set of models: a batch takes a show's episodes together, so changes are rare. */
async function segueFor(options: SegueOptions): Promise<Segue> {
  const key = JSON.stringify(options);
  if (loaded?.key === key) return loaded.segue;
  const [{ Segue }] = await imports;
  const segue = await Segue.load(options);
  await loaded?.segue.dispose();
  loaded = { key, segue };
  return segue;
}

function progressSender(): (progress: Progress) => void {
  let last = { stage: '', time: 0 };
  return (progress) => {
    if (progress.stage === last.stage && performance.now() - last.time < PROGRESS_INTERVAL_MS) return;
    last = { stage: progress.stage, time: performance.now() };
    send({ type: 'progress', progress });
  };
}

async function run(job: Job, options: SegueOptions): Promise<void> {
  current = new AbortController();
  const call = { signal: current.signal, onProgress: progressSender() };
  try {
    const [, { runJob }] = await imports;
    send({ type: 'done', outcome: await runJob(await segueFor(options), job, call) });
  } catch (error) {
    send({ type: 'failed', failure: toFailure(error) });
  }
}

process.on('message', (message: ToChild) => {
  if (message.type === 'cancel') current.abort();
  else void run(message.job, message.options);
});
