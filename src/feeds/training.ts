import { existsSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { formatChapters } from '../chapters/formats.ts';
import { replaceFile, writeFileAtomic } from '../files/atomic.ts';
import { digest } from '../files/digest.ts';
import type { ReadOptions } from '../files/text.ts';
import type { RemoteEpisode } from '../jobs/job.ts';
import { readReceipt, writeReceipt } from '../jobs/receipts.ts';
import { RemoteSource } from '../jobs/remote-source.ts';
import { readTranscript } from '../transcripts/read.ts';
import { formatTranscript } from '../transcripts/write.ts';

/**
 * Saves an episode's audio, transcript and chapters under `stem`, as `segue train` reads them, if a person
 * gave it chapters. Says whether the episode is in the folder now.
 */
export async function saveForTraining(
  episode: RemoteEpisode,
  stem: string,
  { force, ...task }: ReadOptions & { force?: boolean },
): Promise<boolean> {
  const chaptersPath = `${stem}.chapters.json`;
  if (!force && existsSync(chaptersPath)) return true;
  const source = new RemoteSource(episode, task);
  try {
    // Learning that the audio has no chapters costs a download, so the answer is kept.
    const fingerprint = digest([JSON.stringify(await source.identify())]);
    if (!force && (await readReceipt(stem))?.fingerprint === fingerprint) return false;
    const list = await source.published();
    if (!list || list.generated) {
      await writeReceipt(stem, { fingerprint });
      return false;
    }
    const media = await source.media();
    await replaceFile(stem + extname(media), (draft) => copyFile(media, draft));
    const transcript = await source.withTranscript((path) => readTranscript(path, task));
    if (transcript && !transcript.untimed)
      await writeFileAtomic(`${stem}.vtt`, formatTranscript(transcript, 'vtt'));
    // Written last, so that its presence means that the episode is whole.
    await writeFileAtomic(chaptersPath, formatChapters(list, 'json', task));
    return true;
  } finally {
    await source.dispose();
  }
}
