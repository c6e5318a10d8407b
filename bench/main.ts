// npm run bench [-- AREA] [--data DIR] [--runs N] [--work DIR] [the area's own flags]
import { mkdir, readdir } from 'node:fs/promises';
import { cpus } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { defaultCacheFolder } from '../src/files/cache-folder.ts';
import { usableCores } from '../src/files/cores.ts';
import type { Area } from './support/area.ts';

const SHARED_FLAGS = {
  data: { type: 'string' },
  runs: { type: 'string' },
  work: { type: 'string' },
} as const;

const args = process.argv.slice(2);
const named = args[0]?.startsWith('-') ? undefined : args.shift();
const files = await readdir(import.meta.dirname);
const areas = files.filter((file) => /(?<!^main)\.ts$/.test(file)).map((file) => basename(file, '.ts'));
if (named && !areas.includes(named)) {
  console.error(`There is no benchmark named ${named}; choose from ${areas.join(', ')}.`);
  process.exit(2);
}

console.log(`${cpus()[0]?.model}, ${usableCores()} cores, Node ${process.versions.node}\n`);
for (const name of named ? [named] : areas) {
  const area: Area = await import(`./${name}.ts`);
  if (area.onRequest && !named) continue;
  const { values } = parseArgs({ args, options: { ...area.flags, ...SHARED_FLAGS } });
  const { data, runs, work: chosen, ...flags } = values;
  const work = resolve(chosen ?? join(defaultCacheFolder(), 'bench'), name);
  await mkdir(work, { recursive: true });
  await area.run({ data: data && resolve(data), runs: runs ? Number(runs) : undefined, work, flags });
}
