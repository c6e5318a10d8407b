// The grid of Ghinassi, Wang, Newell and Purver (ICMR 2023), with the figures that they report.

/** B-F1, B-P and B-R, in per cent. */
type Scores = [f1: number, precision: number, recall: number];

export type PublishedRow = [encoders: string, nonNews: Scores, news: Scores];

const UNIMODAL: PublishedRow[] = [
  ['rob', [62.56, 61.24, 72.7], [59.86, 49.63, 81.97]],
  ['top', [59.61, 52.83, 73.0], [69.85, 64.69, 78.04]],
  ['rob+top', [71.63, 70.92, 75.71], [74.61, 68.94, 83.21]],
  ['xvec', [55.01, 80.7, 45.08], [62.81, 54.18, 78.59]],
  ['openl3', [64.0, 72.35, 67.86], [61.92, 97.41, 45.82]],
  ['xvec+openl3', [62.09, 80.62, 54.68], [62.61, 63.57, 64.38]],
  ['rob+laf', [49.6, 38.74, 83.3], [80.01, 76.94, 84.89]],
  ['top+laf', [63.44, 71.84, 58.18], [76.56, 69.26, 88.17]],
  ['rob+top+laf', [65.52, 65.64, 67.99], [79.82, 74.62, 87.26]],
];

const EARLY: PublishedRow[] = [
  ['xvec+rob', [65.83, 85.03, 58.81], [74.68, 67.25, 85.99]],
  ['openl3+rob', [64.35, 82.21, 55.28], [81.58, 91.03, 74.76]],
  ['xvec+openl3+rob', [67.82, 79.53, 66.91], [80.02, 96.35, 68.88]],
  ['xvec+top', [71.16, 83.28, 68.77], [67.6, 85.87, 57.03]],
  ['openl3+top', [63.56, 77.8, 57.07], [80.42, 91.63, 72.71]],
  ['xvec+openl3+top', [67.83, 88.27, 57.96], [72.49, 87.34, 62.89]],
  ['xvec+rob+top', [60.88, 87.65, 48.97], [68.6, 84.59, 59.4]],
  ['openl3+rob+top', [71.86, 77.8, 70.84], [84.48, 91.38, 78.79]],
  ['xvec+openl3+rob+top', [67.4, 86.27, 58.79], [79.71, 92.46, 70.83]],
];

const LATE: PublishedRow[] = [
  ['xvec+rob', [52.21, 44.59, 86.58], [73.48, 65.64, 86.5]],
  ['openl3+rob', [61.12, 56.45, 78.27], [76.18, 83.9, 71.1]],
  ['xvec+openl3+rob', [59.22, 52.98, 83.12], [79.21, 74.42, 87.53]],
  ['xvec+top', [57.06, 47.58, 85.77], [69.17, 60.11, 86.59]],
  ['openl3+top', [66.59, 60.57, 76.13], [68.09, 65.06, 75.39]],
  ['xvec+openl3+top', [61.81, 52.86, 84.88], [71.96, 65.38, 83.92]],
  ['xvec+rob+top', [54.33, 44.22, 81.68], [76.11, 69.94, 86.43]],
  ['openl3+rob+top', [71.43, 67.64, 80.55], [73.46, 71.05, 78.22]],
  ['xvec+openl3+rob+top', [53.53, 45.53, 84.4], [77.11, 74.15, 84.77]],
];

export const PUBLISHED_TABLES = [
  { title: 'Table 2: one modality, and text with durations and pauses', fusion: 'early', rows: UNIMODAL },
  { title: 'Table 3: early fusion', fusion: 'early', rows: EARLY },
  { title: 'Table 3: late fusion', fusion: 'late', rows: LATE },
] as const;

/** Table 1: files, segments, segments a file, sentences a file, and sentences a segment. */
export const PUBLISHED_DATA = [
  ['NonNewsSBBC (paper)', '54', '393', '7.27', '491.38', '72.04'],
  ['RadioNewsSBBC (paper)', '48', '561', '11.69', '346.79', '28.93'],
];
