import { mkdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Progress, Task } from '../core/task.ts';
import { systemCode } from '../files/file-error.ts';

/** A claim on a download is renewed this often, and lapses when it hasn't been for ten times as long. */
const CLAIM_MS = 500;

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
export async function withClaim(
  claim: string,
  task: Task,
  work: (task: Task) => Promise<void>,
): Promise<void> {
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
