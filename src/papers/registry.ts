import type { Study } from './study.ts';

/** Each study's code loads only when it runs. */
export const STUDIES = new Map<string, () => Promise<Study>>([
  ['ghinassi', async () => (await import('./ghinassi/study.ts')).ghinassi],
  ['berlage', async () => (await import('./berlage/study.ts')).berlage],
]);
