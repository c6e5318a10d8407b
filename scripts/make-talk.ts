// npm run make:talk -- DIR OUT
// Builds the talk folder of docs/internals/papers.md from the episodes of one show, under DIR.
import { copyFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { writeFileAtomic } from '../src/files/atomic.ts';
import { findEpisodes } from '../src/files/episodes.ts';
import { readText } from '../src/files/text.ts';
import { parseCueBlocks } from '../src/transcripts/cue-blocks.ts';

/** The last so many episodes by name, up to so many seconds: about as many segments as the paper's magazine shows. */
const EPISODES = 70;
const SECONDS = 25 * 60;

const [from, to] = process.argv.slice(2);
if (!from || !to) {
  console.error("Name a show's folder, and a folder to write.");
  process.exit(2);
}

const found = (await findEpisodes(from)).slice(-EPISODES);
for (const { stem, transcript, chapters } of found) {
  const isKept = (block: string): boolean =>
    parseCueBlocks(block.split('\n'), transcript!).every(({ start }) => start < SECONDS);
  const blocks = (await readText(transcript!)).split(/(?<=\n\n)/);
  const target = join(to, basename(stem));
  await writeFileAtomic(`${target}.vtt`, blocks.filter(isKept).join(''));
  // The study leaves out the chapters that start after a transcript ends.
  await copyFile(chapters!, `${target}.chapters.json`);
}
console.error(`Wrote ${found.length} episodes to ${to}`);
