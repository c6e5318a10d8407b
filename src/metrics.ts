// The public API of `segue-chapters/metrics`, which docs/api.md describes. It loads no model.

export { meanOverShows, type ShowScore } from './evaluation/averages.ts';
export { boundaryF1, boundaryScores } from './evaluation/boundaries.ts';
export { boundarySimilarity, nearMissWindow } from './evaluation/boundary-similarity.ts';
export { bonferroniDunn, friedmanAlignedRanks } from './evaluation/friedman.ts';
export { bootstrapInterval, pairedTest } from './evaluation/resampling.ts';
export { rougeL } from './evaluation/rouge.ts';
export { type Segments, segmentsFromStarts, segmentsFromTimes } from './evaluation/segments.ts';
export { binnedScores, meanBinnedScores } from './evaluation/time-bins.ts';
export { pk, windowDiff, winPR } from './evaluation/windows.ts';
