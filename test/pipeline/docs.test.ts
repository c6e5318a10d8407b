import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { root, scratchFolder } from '../support/cli.ts';

const pages = ['README.md', ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)]
  .filter((path) => path.endsWith('.md'))
  .map((path) => ({ path, text: readFileSync(join(root, path), 'utf8') }));

test('the manual’s programs type-check and run against the built package', () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(root, join(folder, 'node_modules/segue-chapters'));
  for (const name of ['examples', 'node_modules/@types']) symlinkSync(join(root, name), join(folder, name));
  const programs = pages
    .flatMap(({ text }) => [...text.matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code))
    .filter((code) => code.includes("from 'segue-chapters'"));
  expect(programs.length).toBeGreaterThan(2);
  for (const [index, code] of programs.entries()) writeFileSync(join(folder, `${index}.mts`), code);

  const flags = '--strict --skipLibCheck --module nodenext --target es2023 --types node'.split(' ');
  const files = programs.map((_, index) => `${index}.mts`);
  const compiled = spawnSync(join(root, 'node_modules/.bin/tsc'), [...flags, ...files], {
    cwd: folder,
    encoding: 'utf8',
  });
  expect([compiled.stdout, compiled.status]).toEqual(['', 0]);
  for (const index of programs.keys())
    execFileSync(process.execPath, [`${index}.mjs`], { cwd: folder, stdio: 'pipe' });
  expect(existsSync(join(folder, 'chaptered.mp3'))).toBe(true);
});

test('the manual’s links lead to files that exist', () => {
  const broken = pages.flatMap(({ path, text }) =>
    [...text.matchAll(/\]\((?!https?:|#)([^)#\s]+)/g)]
      .filter(([, target]) => !existsSync(join(root, dirname(path), target)))
      .map(([, target]) => `${path}: ${target}`),
  );
  expect(broken).toEqual([]);
});
