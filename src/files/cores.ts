import { readFileSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import { join } from 'node:path';
import { SegueError } from '../core/errors.ts';

function read(...path: string[]): string {
  try {
    return readFileSync(join(...path), 'utf8').trim();
  } catch {
    return '';
  }
}

/** The cores' worth of time that one control group allows: `cpu.max` in version 2, two files in version 1. */
function quotaOf(group: string): number {
  const limit =
    read(group, 'cpu.max') || `${read(group, 'cpu.cfs_quota_us')} ${read(group, 'cpu.cfs_period_us')}`;
  const [time = 0, period = 0] = limit.split(' ').map(Number);
  return time > 0 && period > 0 ? time / period : Infinity;
}

/** The tightest CPU quota on this process's control groups and those above them, in cores. */
export function cpuQuota(root = '/'): number {
  const lines = read(root, 'proc/self/cgroup').matchAll(/^\d+:(|(?:.*,)?cpu(?:,.*?)?):(.*)$/gm);
  const groups = [...lines].flatMap(([, controllers, path]) => {
    const steps = path!.split('/');
    // A container sees its own group at the top of the mount, whatever the path says.
    return steps.map((_, depth) => join(root, 'sys/fs/cgroup', controllers!, ...steps.slice(0, depth + 1)));
  });
  return Math.min(...groups.map(quotaOf));
}

/** The cores that this process may use. Node 20 counts the host's, whatever a container's quota. */
export function usableCores(): number {
  return Math.max(1, Math.min(availableParallelism(), Math.floor(cpuQuota())));
}

/** How many threads to use unless told: `SEGUE_THREADS`, else one a core. */
export function defaultThreads(): number {
  const text = process.env.SEGUE_THREADS;
  if (!text) return usableCores();
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new SegueError('usage', `SEGUE_THREADS can't be "${text}"; give a whole number, such as 2.`);
}

/** The bytes of memory that this process may use. */
export function usableMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}
