import type { Design } from '../../boundaries/model.ts';
import { PUBLISHED_TABLES, type PublishedRow } from './published.ts';

/** One trained model in one run. */
export interface Run {
  seed: number;
  /** For each test episode, by name, the sentences that the model starts a segment at. */
  starts: [episode: string, sentences: number[]][];
  /** Over all the test episodes' sentences. Unlike B-F1, it doesn't hang on the threshold. */
  averagePrecision: number;
  /** On the validation episodes, as training went on. */
  losses: number[];
}

/** One line of one of the paper's tables. */
export interface Row {
  table: string;
  encoders: string[];
  fusion: Design['network']['fusion'];
  /** Absent where another encoder has taken the place of the paper's. */
  published?: PublishedRow;
  /** Why it can't run. */
  obstacle?: string;
  runs: Run[];
}

/** What takes an encoder's place, under its own name, where that one can't run or isn't wanted. */
const STAND_INS: Record<string, string> = {
  rob: 'minilm',
  top: 'top-minilm',
  xvec: 'whisper',
  openl3: 'sec',
};

export const GRID_ENCODERS = [...Object.entries(STAND_INS).flat(), 'laf'];

/** The rows that the `wanted` encoders make. `missing` says why some of them can't run. */
export function planRows(wanted: readonly string[], missing: ReadonlyMap<string, string>): Row[] {
  const runs = (name?: string): boolean => name !== undefined && wanted.includes(name) && !missing.has(name);
  const replace = (name: string): string => (!runs(name) && runs(STAND_INS[name]) ? STAND_INS[name]! : name);
  return PUBLISHED_TABLES.flatMap(({ title: table, fusion, rows }) => {
    const papers = rows.map((published): Row => {
      const encoders = published[0].split('+');
      const absent = encoders.filter((name) => missing.has(name));
      return {
        table,
        encoders,
        fusion,
        published,
        obstacle: absent.length ? `needs ${absent.join(' and ')}` : undefined,
        runs: [],
      };
    });
    const replaced = papers
      .filter(({ encoders }) => !encoders.every(runs) && encoders.map(replace).every(runs))
      .map(({ encoders }): Row => ({ table, encoders: encoders.map(replace), fusion, runs: [] }));
    const listed = papers.filter(({ encoders }) => encoders.every((name) => wanted.includes(name)));
    return [
      ...listed.filter(({ obstacle }) => !obstacle),
      ...replaced,
      ...listed.filter(({ obstacle }) => obstacle),
    ];
  });
}
