import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { type Browser, chromium, firefox } from 'playwright-core';

// The benchmark and the scripts use these too, so nothing here depends on the test runner.

const COMMAND = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

export interface Served {
  /** What the command printed. */
  address: string;
  origin: string;
  /** Resolves with the exit code. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

interface Launch {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Another Node.js than this one. */
  node?: string;
  /** Another install's command. */
  command?: string;
  /** False leaves the choice of a port to the command. */
  anyPort?: boolean;
}

/** Runs the built `segue serve` or `segue review`, on a free port unless `args` names one. */
export async function startSegue(
  [name, ...args]: ['serve' | 'review', ...string[]],
  { cwd, env, node = process.execPath, command = COMMAND, anyPort = true }: Launch = {},
): Promise<Served> {
  const usual = [...(anyPort ? ['--port', '0'] : []), ...(name === 'review' ? ['--no-open'] : [])];
  const child = spawn(node, [command, name, ...usual, ...args], {
    cwd,
    env: { ...process.env, ...env },
  });
  const errors = text(child.stderr);
  const exited = once(child, 'exit');
  const printed = await Promise.race([once(child.stdout, 'data'), exited.then(() => undefined)]);
  if (!printed) throw new Error(await errors);
  const address = String(printed[0]).trim();
  return {
    address,
    origin: new URL(address).origin,
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}

const pathOf = (program: string): string => execFileSync('which', [program], { encoding: 'utf8' }).trim();

/** The `chromium` on the PATH, kept off the network, and with the back/forward cache that users have. */
export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: pathOf('chromium'),
    ignoreDefaultArgs: ['--disable-back-forward-cache'],
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  });
}

/** Debian's Firefox, through WebDriver BiDi. From 1.65, Playwright opens each page with a command that it lacks. */
export function launchFirefox(): Promise<Browser> {
  return firefox.launch({ channel: 'moz-firefox', executablePath: pathOf('firefox-esr') });
}

/** A form of files, from `{ part: [fileName, contents] }`. */
export function formOf(parts: Record<string, [string, string | Buffer]>): FormData {
  const form = new FormData();
  for (const [part, [name, contents]] of Object.entries(parts)) form.append(part, new Blob([contents]), name);
  return form;
}
