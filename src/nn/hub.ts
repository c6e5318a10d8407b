import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { messageOf, SegueError } from '../core/errors.ts';
import type { Progress, Task } from '../core/task.ts';
import { removeStaleDrafts, writeFileAtomic } from '../files/atomic.ts';
import { systemCode } from '../files/file-error.ts';

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
/** A download that has stood still this long has lost its process: `fetch` gives up sooner. */
const ABANDONED_MS = 10 * 60_000;
/** A claim on a download is renewed this often, and lapses when it hasn't been for ten times as long. */
const CLAIM_MS = 500;

export function isModelFolder(model: string): boolean {
  return isAbsolute(model) || !HUB_NAME.test(model) || existsSync(join(model, 'config.json'));
}

function failure(model: string, reason: string, cause?: unknown): SegueError {
  const advice = 'check the name and the connection, or name a folder that holds the model';
  return new SegueError('network', `Can't download ${model} (${reason}); ${advice}.`, { cause });
}

async function* download(model: string, file: string, task: Task): AsyncGenerator<Uint8Array> {
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  try {
    const response = await fetch(`${HF_ENDPOINT || 'https://huggingface.co'}/${model}/resolve/main/${file}`, {
      headers: { 'accept-encoding': 'identity', ...(HF_TOKEN && { authorization: `Bearer ${HF_TOKEN}` }) },
      signal: task.signal,
    });
    if (!response.ok || !response.body) throw new Error(`${file}: HTTP ${response.status}`);
    const total = Number(response.headers.get('content-length')) || undefined;
    let done = 0;
    for await (const chunk of response.body) {
      done += chunk.length;
      task.onProgress?.({ stage: 'download', subject: `${model}/${file}`, done, total });
      yield chunk;
    }
  } catch (error) {
    task.signal?.throwIfAborted();
    throw failure(model, messageOf((error as Error).cause ?? error), error);
  }
}

/** Waits while another process downloads the file, and passes on the progress that its claim holds. */
async function takeClaim(claim: string, task: Task): Promise<void> {
  const take = async (): Promise<boolean> => {
    await mkdir(dirname(claim), { recursive: true });
    await writeFile(claim, '', { flag: 'wx' });
    return true;
  };
  // Any other refusal is for the download itself to report.
  while (!(await take().catch((error) => systemCode(error) !== 'EEXIST'))) {
    const renewed = (await stat(claim).catch(() => undefined))?.mtimeMs ?? 0;
    if (Math.abs(Date.now() - renewed) > 10 * CLAIM_MS) return;
    const progress: Progress | undefined = await readFile(claim, 'utf8')
      .then(JSON.parse)
      .catch(() => undefined);
    if (progress) task.onProgress?.(progress);
    await setTimeout(CLAIM_MS);
    task.signal?.throwIfAborted();
  }
}

/** Runs `work` while others wait for `claim`. That only spares downloads: two at once would do no harm. */
async function withClaim(claim: string, task: Task, work: (task: Task) => Promise<void>): Promise<void> {
  await takeClaim(claim, task);
  let latest: Progress | undefined;
  const onProgress = (progress: Progress): void => {
    latest = progress;
    task.onProgress?.(progress);
  };
  const renewal = setInterval(
    () => writeFile(claim, JSON.stringify(latest ?? null), { flag: 'r+' }).catch(() => {}),
    CLAIM_MS,
  );
  try {
    await work({ ...task, onProgress });
  } finally {
    clearInterval(renewal);
    await rm(claim).catch(() => {});
  }
}

/**
 * The path of one of a model's files. `model` is a folder, or a name on Hugging Face, which is downloaded
 * into `modelsFolder` once. A file appears there only when it is whole.
 */
export async function modelFile(
  model: string,
  file: string,
  modelsFolder: string,
  task: Task,
): Promise<string> {
  if (isModelFolder(model)) return join(model, file);
  const path = join(modelsFolder, model, file);
  if (existsSync(path)) return path;
  await removeStaleDrafts(dirname(path), new Date(Date.now() - ABANDONED_MS));
  await withClaim(`${path}.claim`, task, async (claimed) => {
    if (!existsSync(path)) await writeFileAtomic(path, download(model, file, claimed));
  });
  return path;
}
