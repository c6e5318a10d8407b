// npm run make:talk -- DIR OUT
// Builds the talk folder of docs/internals/papers.md from the 3blue1brown and wan-show folders under DIR.
import { copyFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { writeFileAtomic } from '../src/files/atomic.ts';
import { findEpisodes } from '../src/files/episodes.ts';
import { readText } from '../src/files/text.ts';
import { parseCueBlocks } from '../src/transcripts/cue-blocks.ts';

/** The last so many episodes by name, up to so many seconds. A whole WAN Show would outweigh five videos. */
const SHOWS = {
  '3blue1brown': { episodes: 30, seconds: Number.POSITIVE_INFINITY },
  'wan-show': { episodes: 20, seconds: 25 * 60 },
};

const [from, to] = process.argv.slice(2);
if (!from || !to) {
  console.error(`Name the folder that holds ${Object.keys(SHOWS).join(' and ')}, and a folder to write.`);
  process.exit(2);
}

for (const [show, { episodes, seconds }] of Object.entries(SHOWS)) {
  const found = (await findEpisodes(join(from, show))).slice(-episodes);
  for (const { stem, transcript, chapters } of found) {
    const isKept = (block: string): boolean =>
      parseCueBlocks(block.split('\n'), transcript!).every(({ start }) => start < seconds);
    const blocks = (await readText(transcript!)).split(/(?<=\n\n)/);
    const target = join(to, show, basename(stem));
    await writeFileAtomic(`${target}.vtt`, blocks.filter(isKept).join(''));
    // The study leaves out the chapters that start after a transcript ends.
    await copyFile(chapters!, `${target}.chapters.json`);
  }
  console.error(`Wrote ${found.length} episodes to ${join(to, show)}`);
}
