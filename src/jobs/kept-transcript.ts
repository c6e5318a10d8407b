import { basename, dirname, join } from 'node:path';
import type { Transcript } from '../core/transcript.ts';
import { writeFileAtomic } from '../files/atomic.ts';
import { stemOf } from '../files/episodes.ts';
import type { Job } from './job.ts';
import { receiptsFolder } from './receipts.ts';

/** Where a batch leaves the words of the result at `stem`. Recognised speech is nowhere else for a search to find. */
export function keptTranscriptPath(stem: string): string {
  return join(receiptsFolder(dirname(stem)), `${basename(stem)}.vtt`);
}

/** Only a repeatable job keeps its transcript, and not one that was told to keep none. */
export async function keepTranscript(job: Job, transcript: Transcript): Promise<void> {
  const result = job.output?.path ?? job.input;
  if (!job.repeatable || job.models?.cache === false || typeof result !== 'string') return;
  if (transcript.untimed || transcript.sentences.length === 0) return;
  const { formatTranscript } = await import('../transcripts/write.ts');
  const stem = job.output ? stemOf(result).replace(/\.chapters$/, '') : stemOf(result);
  await writeFileAtomic(keptTranscriptPath(stem), formatTranscript(transcript, 'vtt'));
}
