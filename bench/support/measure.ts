import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { median } from '../../src/core/statistics.ts';

/** The repository's folder. */
export const root = fileURLToPath(new URL('../..', import.meta.url));

/** A program and its arguments. */
export type Command = readonly string[];

/** What a whole process cost, start-up included. */
export interface Measurement {
  seconds: number;
  cpuSeconds: number;
  /** The peak resident memory of the process, or of its largest child. */
  megabytes: number;
  stdout: string;
}

/** The built `segue` command with these arguments. */
export function segue(...args: string[]): Command {
  return [process.execPath, `${root}dist/cli/main.js`, ...args];
}

/** Runs a command to its end, and rejects if it fails. `env` adds to this process's variables. */
export function execute(
  [program, ...args]: Command,
  env: NodeJS.ProcessEnv = {},
): Promise<{ stdout: string; stderr: string }> {
  return promisify(execFile)(program!, args, { env: { ...process.env, ...env }, maxBuffer: 2 ** 28 });
}

/** Runs a command once under GNU time (`gtime` on macOS). */
export async function measure(command: Command, env?: NodeJS.ProcessEnv): Promise<Measurement> {
  const time = process.platform === 'darwin' ? 'gtime' : 'time';
  const start = performance.now();
  const { stdout, stderr } = await execute([time, '--format', '\n%U %S %M', ...command], env);
  const seconds = (performance.now() - start) / 1000;
  const [user, system, kilobytes] = stderr.trimEnd().split('\n').at(-1)!.split(' ').map(Number);
  return { seconds, cpuSeconds: user! + system!, megabytes: kilobytes! / 1024, stdout };
}

/** Runs the commands in turn, `runs` times over, so that a slow spell falls on all; gives their medians. */
export async function compare<Name extends string>(
  commands: Record<Name, Command>,
  runs = 3,
  env?: NodeJS.ProcessEnv,
): Promise<Record<Name, Measurement>> {
  const entries = Object.entries<Command>(commands).map(([name, command]) => {
    return { name, command, results: [] as Measurement[] };
  });
  for (let run = 1; run <= runs; run++) {
    for (const { name, command, results } of entries) {
      results.push(await measure(command, env));
      console.error(`${name}, run ${run} of ${runs}: ${results.at(-1)!.seconds.toFixed(2)} s`);
    }
  }
  const medians = entries.map(({ name, results }) => [name, medianOf(results)]);
  return Object.fromEntries(medians);
}

function medianOf(results: Measurement[]): Measurement {
  return {
    seconds: median(results.map(({ seconds }) => seconds)),
    cpuSeconds: median(results.map(({ cpuSeconds }) => cpuSeconds)),
    megabytes: median(results.map(({ megabytes }) => megabytes)),
    stdout: results[0]!.stdout,
  };
}

/** The median seconds of a call inside this process. */
export async function timeCall(call: () => unknown, runs = 3): Promise<number> {
  const seconds: number[] = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await call();
    seconds.push((performance.now() - start) / 1000);
  }
  return median(seconds);
}
