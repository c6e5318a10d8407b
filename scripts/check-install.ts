// Installs the last commit outside the checkout, as users do, and runs the main job with each install.
// Usage: npm run check:install [-- NPM_MAJOR...]. npm 10 runs dependencies' install scripts; 11 needn't.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const PLATFORMS = ['darwin/arm64', 'linux/arm64', 'linux/x64', 'win32/arm64', 'win32/x64'];
const PROGRAM = `import { type ChapterResult, Segue } from 'segue-chapters';
const segue = await Segue.load();
const result: ChapterResult = await segue.chapters('show.mp3');
console.log(result.chapters.length);
await segue.dispose();
`;

const root = fileURLToPath(new URL('..', import.meta.url));
const work = mkdtempSync(join(tmpdir(), 'segue-install-'));

// `npm run` passes on this checkout's settings, which users won't have.
const inherited =
  /^(npm_(config_(local_prefix|node_options)|package|lifecycle|execpath)|NODE_OPTIONS|ONNXRUNTIME_NODE)/;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));

function run(cwd: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
}

function newProject(name: string): string {
  const folder = join(work, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  return folder;
}

/** Puts that release of npm first on the path, where the installs that npm itself starts find it too. */
function useNpm(major: string): void {
  const folder = newProject(`npm-${major}`);
  run(folder, 'npm', 'install', '--silent', `npm@${major}`);
  env.PATH = `${join(folder, 'node_modules/.bin')}:${process.env.PATH}`;
}

function checkMainJob(folder: string, audio: string): void {
  const lines = run(folder, 'npx', '--no', '--', 'segue', audio, '--no-cache').trim().split('\n');
  assert.match(lines[0]!, /^00:00 \S/);
  assert.ok(lines.length > 1, 'The example has several chapters.');
}

function checkInstall(name: string, source: string): void {
  const folder = newProject(name);
  run(folder, 'npm', 'install', source);
  const installed = join(folder, 'node_modules/segue-chapters');
  for (const platform of PLATFORMS) {
    const binding = `node_modules/onnxruntime-node/bin/napi-v6/${platform}/onnxruntime_binding.node`;
    assert.ok(existsSync(join(installed, binding)), `${binding} is missing.`);
  }
  assert.ok(existsSync(join(installed, 'dist/web/index.html')), 'The editor is missing.');

  // With no transcript beside it and nothing cached, the audio goes through every network.
  copyFileSync(join(installed, 'examples/show.mp3'), join(folder, 'show.mp3'));
  checkMainJob(folder, 'show.mp3');

  writeFileSync(join(folder, 'program.ts'), PROGRAM);
  const options = '--strict --module nodenext --target esnext --types node --typeRoots'.split(' ');
  run(
    folder,
    join(root, 'node_modules/.bin/tsc'),
    ...options,
    join(root, 'node_modules/@types'),
    'program.ts',
  );
  assert.ok(Number(run(folder, process.execPath, 'program.js')) > 1);
  rmSync(folder, { recursive: true });
  console.log(`ok: ${name}`);
}

try {
  for (const major of process.argv.length > 2 ? process.argv.slice(2) : ['10', '11']) {
    useNpm(major);
    const clone = join(work, `clone-${major}`);
    run(work, 'git', 'clone', '--quiet', root, clone);
    run(clone, 'npm', 'install');
    checkMainJob(clone, 'examples/show.mp3');
    console.log(`ok: clone-npm-${major}`);

    const tarball = run(clone, 'npm', 'pack', '--silent').trim().split('\n').at(-1)!;
    checkInstall(`tarball-npm-${major}`, join(clone, tarball));
    checkInstall(`git-npm-${major}`, `git+${pathToFileURL(clone)}`);
  }
} finally {
  rmSync(work, { recursive: true, force: true });
}
