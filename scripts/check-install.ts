// Installs the last commit as users do: in a clone, from a tarball and from a git URL. Each install must then
// run the command, the editor in Chromium, and a typed program.
// Usage: npm run check:install [-- NODE:NPM...], with major versions, such as 24:11.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { launchChromium, startSegue } from '../test/support/server.ts';

/** The oldest pair, whose npm runs every install script, and the newest long-term Node with the strictest npm. */
const TOOLCHAINS = ['20:10', '26:12'];

const RUNTIME_FILES = [
  'darwin/arm64/libonnxruntime.1.dylib',
  'linux/arm64/libonnxruntime.so.1',
  'linux/x64/libonnxruntime.so.1',
  'win32/arm64/onnxruntime.dll',
  'win32/x64/onnxruntime.dll',
];

const PROGRAM = `import { type ChapterResult, Segue } from 'segue-chapters';
import { boundaryF1 } from 'segue-chapters/metrics';

const segue = await Segue.load();
const result: ChapterResult = await segue.chapters('examples/show.vtt');
await segue.dispose();
// @ts-expect-error Without the package's types, this would pass.
result.nothing;
const starts = result.chapters.map(({ start }) => start);
console.log(starts.length > 1, boundaryF1(starts, starts, 15));
`;

const root = fileURLToPath(new URL('..', import.meta.url));
const work = mkdtempSync(join(tmpdir(), 'segue-install-'));

// `npm run` passes on this checkout's settings, which users won't have.
const INHERITED = /^(npm_|NODE_OPTIONS|ONNXRUNTIME_NODE)/;
for (const name of Object.keys(process.env)) if (INHERITED.test(name)) delete process.env[name];
const usualPath = process.env.PATH;

function run(cwd: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim();
}

function newProject(name: string, manifest: object = {}): string {
  const folder = join(work, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, type: 'module', ...manifest }));
  return folder;
}

/** Puts those releases first on the path, where the installs that npm itself starts find them too. */
function useToolchain(node: string, npm: string): string {
  process.env.PATH = usualPath;
  const folder = newProject(`node-${node}-npm-${npm}`, { allowScripts: { node: true } });
  run(folder, 'npm', 'install', '--silent', `node@${node}`, `npm@${npm}`);
  process.env.PATH = [join(folder, 'node_modules/.bin'), usualPath].join(delimiter);
  const versions = `Node ${run(work, 'node', '--version').slice(1)}, npm ${run(work, 'npm', '--version')}`;
  assert.match(versions, new RegExp(`^Node ${node}\\..*, npm ${npm}\\.`));
  return versions;
}

function checkCommand(folder: string, ...args: string[]): void {
  assert.match(run(folder, 'npx', '--no', '--', 'segue', ...args), /^00:00 \S.*\n\d\d:\d\d \S/);
}

/** Opens the example, renames a chapter, and reads the saved file back. */
async function checkEditor(folder: string): Promise<void> {
  const command = join(folder, 'node_modules/.bin/segue');
  const browser = await launchChromium();
  const server = await startSegue(['review', 'examples/show.mp3'], { cwd: folder, node: 'node', command });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(180_000);
    await page.goto(server.address);
    await page.locator('.waveform[aria-busy=false] canvas').first().waitFor();
    await page.locator('.title').nth(1).fill('Renamed');
    await page.getByText('Saved', { exact: true }).waitFor();
    assert.match(run(folder, command, 'convert', 'examples/show.chapters.json'), / Renamed$/m);
  } finally {
    await Promise.all([browser.close(), server.stop()]);
  }
}

function checkLibrary(folder: string): void {
  writeFileSync(join(folder, 'program.ts'), PROGRAM);
  const flags = '--strict --module nodenext --target esnext --types node --typeRoots'.split(' ');
  run(folder, join(root, 'node_modules/.bin/tsc'), ...flags, join(root, 'node_modules/@types'), 'program.ts');
  assert.equal(run(folder, 'node', 'program.js'), 'true 1');
}

async function checkInstall(...source: string[]): Promise<void> {
  const folder = newProject('project');
  run(folder, 'npm', 'install', ...source);
  const installed = join(folder, 'node_modules/segue-chapters');
  for (const file of RUNTIME_FILES) {
    assert.ok(existsSync(join(installed, 'node_modules/onnxruntime-node/bin/napi-v6', file)), `No ${file}`);
  }
  cpSync(join(installed, 'examples'), join(folder, 'examples'), { recursive: true });
  // With no transcript beside it and nothing cached, the audio goes through every network.
  cpSync(join(installed, 'examples/show.mp3'), join(folder, 'alone.mp3'));
  checkCommand(folder, 'alone.mp3', '--no-cache');
  await checkEditor(folder);
  checkLibrary(folder);
  rmSync(folder, { recursive: true });
}

try {
  // Later commits to the checkout mustn't change what is checked half way.
  const origin = join(work, 'origin.git');
  run(work, 'git', 'clone', '--quiet', '--bare', root, origin);
  let tarball: string | undefined;
  for (const toolchain of process.argv.length > 2 ? process.argv.slice(2) : TOOLCHAINS) {
    const [node = '', npm = ''] = toolchain.split(':');
    const versions = useToolchain(node, npm);

    const clone = join(work, `clone-${node}-${npm}`);
    run(work, 'git', 'clone', '--quiet', origin, clone);
    run(clone, 'npm', 'install');
    checkCommand(clone, 'examples/show.mp3');
    console.log(`ok: ${versions}: the README's command, in a clone`);

    tarball ??= join(clone, run(clone, 'npm', 'pack', '--silent').split('\n').at(-1)!);
    await checkInstall(tarball);
    console.log(`ok: ${versions}: a tarball of ${Math.round(statSync(tarball).size / 1e6)} MB`);

    await checkInstall(`git+${pathToFileURL(origin)}`, ...(Number(npm) >= 12 ? ['--allow-git=root'] : []));
    console.log(`ok: ${versions}: a git URL`);
  }
} finally {
  rmSync(work, { recursive: true, force: true });
}
