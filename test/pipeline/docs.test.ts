import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import JSON5 from 'json5';
import { expect, test } from 'vitest';
import { root, scratchFolder } from '../support/cli.ts';

const read = (path) => readFileSync(join(root, path), 'utf8');
const manual = readdirSync(join(root, 'docs'), { recursive: true }).map((name) => `docs/${name}`);
const pages = ['README.md', 'CHANGELOG.md', ...manual]
  .filter((path) => path.endsWith('.md'))
  .map((path) => ({ path, text: read(path) }));

test('the manual’s programs type-check and run against the built package', () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(root, join(folder, 'node_modules/segue-chapters'));
  for (const name of ['examples', 'node_modules/@types']) symlinkSync(join(root, name), join(folder, name));
  const programs = pages
    .flatMap(({ text }) => [...text.matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code))
    .filter((code) => code.includes("from 'segue-chapters"));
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

test('the library’s page names every export', () => {
  const exported = ['src/index.ts', 'src/metrics.ts']
    .flatMap((path) => [...read(path).matchAll(/^export (?:type )?\{(.*?)\}/gms)])
    .flatMap(([, names]) => names.replace(/type |\w+ as /g, '').match(/\w+/g));
  expect(exported).toContain('ChapterResult');
  expect(exported.filter((name) => !new RegExp(`\`${name}[\`(]`).test(read('docs/api.md')))).toEqual([]);
});

test('the linter holds every folder to the order on the architecture page', () => {
  const [, section] = read('docs/internals/architecture.md').split('## Folders');
  const order = [...section.matchAll(/^\| `(\w+)` +\|[^|]*\|$/gm)].map(([, name]) => name);
  const folders = readdirSync(join(root, 'src')).filter((name) => !name.includes('.'));
  expect(order).toEqual(expect.arrayContaining(folders));
  const rules = JSON5.parse(read('src/biome.jsonc')).overrides.map(({ includes, linter }) => [
    includes[0],
    linter.rules.style.noRestrictedImports.options.patterns[0].group[0].match(/\w+/g),
  ]);
  expect(rules).toEqual(order.slice(0, -1).map((name, index) => [`${name}/**`, order.slice(index + 1)]));
});

test('chaptering and `--help` import nothing of the papers', () => {
  const reached = new Set(
    ['cli/main.ts', 'cli/chapters/run.ts', 'index.ts'].map((path) => join('src', path)),
  );
  for (const path of reached) {
    for (const [, target] of read(path).matchAll(/^(?:import|export) (?!type )[^;']*'(\.[^']+\.ts)';/gm))
      reached.add(join(dirname(path), target));
  }
  expect(reached).toContain(join('src/boundaries/decode.ts'));
  expect([...reached].filter((path) => path.startsWith(join('src/papers')))).toEqual([]);
});

test('the manual’s links lead to files and headings that exist', () => {
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap(({ path, text }) =>
    [...text.matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)]
      .filter(([, file, anchor]) => {
        const target = file ? join(dirname(path), file) : path;
        return !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${path}: ${link}`),
  );
  expect(broken).toEqual([]);
});
