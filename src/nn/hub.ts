import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { messageOf, SegueError } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import { removeStaleDrafts, writeFileAtomic } from '../files/atomic.ts';
import { withClaim } from './claim.ts';

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
/** A download that has stood still this long has lost its process: `fetch` gives up sooner. */
const ABANDONED_MS = 10 * 60_000;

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
