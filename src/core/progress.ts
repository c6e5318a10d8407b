import type { Progress, Task } from './task.ts';

/**
 * The share of the work still ahead that a stage usually takes. Which stages will run isn't known at the start:
 * the cache, a transcript or the options may spare any. A model's download is no part of the episode's work.
 */
const SHARE_OF_REST: Record<Progress['stage'], number> = {
  download: 0,
  listen: 0.15,
  transcribe: 0.75,
  embed: 0.25,
  title: 0.97,
  train: 0,
};

/** Gives each report of one episode's work its `fraction`, which never goes back, however passes repeat. */
export function withFraction(onProgress: Task['onProgress']): Task['onProgress'] {
  /** Where the fraction stood when each stage began on each subject. */
  const origins = new Map<string, number>();
  let fraction = 0;
  return (progress) => {
    const { stage, subject, done, total } = progress;
    const pass = `${stage} ${subject}`;
    const origin = origins.get(pass) ?? fraction;
    origins.set(pass, origin);
    const share = total ? Math.min(1, done / total) : 0;
    fraction = Math.max(fraction, origin + (1 - origin) * SHARE_OF_REST[stage] * share);
    onProgress?.({ ...progress, fraction: Math.floor(1000 * fraction) / 1000 });
  };
}
