import type { ParseArgsConfig } from 'node:util';

/** What the command line gives a benchmark. */
export interface Bench {
  /** `--data`: a folder of real recordings and transcripts. Without it, an area uses the bundled example. */
  data?: string;
  /** `--runs`: how often to time each command, where the user has a wish. */
  runs?: number;
  /** The area's own folder for the inputs it makes. It is kept between runs; `--work` moves it. */
  work: string;
  /** The values of the area's own flags. */
  flags: Record<string, string | boolean | undefined>;
}

/** What each `bench/<area>.ts` exports. */
export interface Area {
  /** Measures, and prints Markdown to standard output. */
  run(bench: Bench): Promise<void>;
  flags?: ParseArgsConfig['options'];
  /** Runs only when named, since it is slow or needs flags. */
  onRequest?: boolean;
}
