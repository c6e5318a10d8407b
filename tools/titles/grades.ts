import { readText } from '../../src/files/text.ts';

/** Publishable, weak or false, as docs/internals/titles.md defines them. */
export type Grade = 'P' | 'W' | 'F';

/** By title. */
export type Grades = Record<string, Grade>;

export async function readJsonLines<Row>(path: string): Promise<Row[]> {
  return (await readText(path)).split('\n').flatMap((line) => (line.trim() ? JSON.parse(line) : []));
}
