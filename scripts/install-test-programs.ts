// Installs the outside programs that tests use, on systems with apt where that needs no password.
// Elsewhere it says what is missing, and the tests that need it are skipped.
import { spawnSync } from 'node:child_process';

/** Debian's packages, each with a command that succeeds once it is there. */
const PACKAGES: Record<string, string[]> = {
  chromium: ['which', 'chromium'],
  cuetools: ['which', 'cueprint'],
  ffmpeg: ['which', 'ffmpeg', 'ffprobe'],
  'firefox-esr': ['which', 'firefox-esr'],
  flac: ['which', 'flac'],
  procps: ['which', 'ps'],
  'python3-mutagen': ['which', 'mutagen-inspect'],
  'redis-server': ['which', 'redis-server'],
};

function succeeds([program, ...args]: string[], errors: 'ignore' | 'inherit' = 'ignore'): boolean {
  return spawnSync(program!, args, { stdio: ['ignore', 'ignore', errors] }).status === 0;
}

function install(packages: string[]): boolean {
  const asRoot = process.getuid?.() === 0 ? [] : ['sudo', '--non-interactive'];
  const apt = [...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
  if (!succeeds([...apt, '--version'])) return false;
  console.log(`Installing ${packages.join(', ')} for the tests, which can take minutes.`);
  // One unreachable source fails the update, while the others may still have the packages.
  succeeds([...apt, 'update'], 'inherit');
  return succeeds([...apt, 'install', '--yes', '--no-install-recommends', ...packages], 'inherit');
}

const wanted = Object.keys(PACKAGES).filter((name) => !succeeds(PACKAGES[name]!));
if (wanted.length > 0 && !install(wanted)) {
  console.warn(`Some tests need ${wanted.join(', ')}; install them to run every test.`);
}
