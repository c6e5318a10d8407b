import { meanOverShows, type ShowScore } from '../../src/evaluation/averages.ts';
import { dipDepths, startsAtDips } from '../../src/evaluation/baselines.ts';
import { boundaryF1 } from '../../src/evaluation/boundaries.ts';
import type { LabelledEpisode } from '../../src/evaluation/labelled-episodes.ts';
import { readTranscript } from '../../src/transcripts/read.ts';
import { printTable } from '../support/table.ts';

const BLOCKS = [10, 15, 20, 30, 45];
const CUTOFFS = [0, 0.5, 1, 1.5];
const MIN_LENGTHS = [30, 45, 60, 90, 150];

/** Tries every setting of lexical tiling, and prints the best. */
export async function tuneTiling(episodes: readonly LabelledEpisode[]): Promise<void> {
  const trials = BLOCKS.flatMap((block) =>
    CUTOFFS.flatMap((cutoff) =>
      MIN_LENGTHS.map((minLength) => ({ block, cutoff, minLength, scores: [] as ShowScore[] })),
    ),
  );
  for (const { show, chapters, transcript: path } of episodes) {
    const transcript = await readTranscript(path!);
    const reference = chapters.map(({ start }) => start);
    const depths = new Map(BLOCKS.map((block) => [block, dipDepths(transcript.sentences, block)]));
    for (const trial of trials) {
      const starts = startsAtDips(transcript, depths.get(trial.block)!, trial);
      trial.scores.push({ show, score: boundaryF1(reference, starts) });
    }
  }
  const rows = trials.map(({ scores, ...settings }) => ({ ...settings, 'F1@15': meanOverShows(scores) }));
  printTable(
    `Lexical tiling on ${episodes.length} episodes`,
    rows.sort((a, b) => b['F1@15'] - a['F1@15']).slice(0, 5),
  );
}
