import type { GeneratorTask } from '../generator/file.ts';

/** Table 1: classes, then training and validation accuracy in per cent. */
export const PUBLISHED_GENERATORS: Record<GeneratorTask, string> = {
  sec: '50 / 46.9 / 58.4',
  fpc: '4 / 94.8 / 73.0',
  wc: '300 / 49.2 / 58.0',
};

/** Table 2: WinPR@10's precision, recall and F1. The first row is the baseline. */
export const PUBLISHED_ROWS = Object.entries({
  txt: '0.854 / 0.481 / 0.615',
  sec: '0.743 / 0.615 / 0.673',
  fpc: '0.584 / 0.592 / 0.588',
  'txt+sec': '0.874 / 0.761 / 0.813',
  'txt+fpc': '0.787 / 0.697 / 0.739',
  'txt+wc': '0.782 / 0.517 / 0.656',
  'txt+sec+fpc+wc': '0.864 / 0.760 / 0.809',
}).map(([name, published]) => ({ name, encoders: name.split('+'), published }));
