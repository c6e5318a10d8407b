import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { formatClock } from '../../src/core/time.ts';
import { command, scratchFolder } from '../support/cli.ts';

const TOPICS = [
  ['Tomatoes need warm soil and sun.', 'Water the tomato plants daily.', 'Compost feeds tomato plants.'],
  ['The rocket launched at dawn.', 'The rocket reached orbit quickly.', 'Its satellite now circles Earth.'],
];

/** Six sentences on two topics, a minute apart. Each `number` gives another text and another length. */
export function tinyTranscript(number = 0) {
  const clock = (seconds: number) => formatClock(seconds, { milliseconds: '.' });
  const cues = TOPICS.flat().map((text, index) => {
    const words = index === 0 ? text.replace('.', ` on day ${number}.`) : text;
    return `${clock(index * 60)} --> ${clock(index * 60 + 50 + (index === 5 ? number : 0))}\n${words}\n`;
  });
  return `WEBVTT\n\n${cues.join('\n')}`;
}

/** As long as `tinyTranscript(number)`, but too few words for the title writer, which then never loads. */
export function terseTranscript(number = 0) {
  const end = formatClock(350 + number, { milliseconds: '.' });
  return `WEBVTT

00:00.000 --> 00:50.000
The tomatoes of day ${number}.

02:00.000 --> 02:50.000
Honey.

05:00.000 --> ${end}
The rocket.
`;
}

export function write(path: string, content: string | Uint8Array) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export function writeArchive(folder: string, count: number) {
  for (let number = 0; number < count; number++) {
    write(join(folder, `show-${number % 2}`, `ep-${number}.vtt`), terseTranscript(number));
  }
  return folder;
}

/** The text of each chapter file under `folder`, by its path there. */
export function resultsIn(folder: string) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  const results = names.filter((name) => /\.chapters\.\w+$/.test(name)).sort();
  return Object.fromEntries(results.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

export function recordIn(folder: string) {
  const lines = readFileSync(join(folder, 'segue-record.jsonl'), 'utf8').split('\n');
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

export function until(condition: () => unknown) {
  return vi.waitUntil(condition, { timeout: 240_000, interval: 20 });
}

/** Hangs up in the middle of an answer, once the client's file at `path` has `size` bytes. */
export async function breakOff(response: ServerResponse, path: string, size: number) {
  await until(() => response.destroyed || statSync(path, { throwIfNoEntry: false })?.size === size);
  response.destroy();
}

/** Starts a program in a process group of its own, which is killed when the test ends. */
export function start(program: string, args: string[]) {
  const child = spawn(program, args, { detached: true, env: { ...process.env, TMPDIR: scratchFolder() } });
  const running = {
    pid: child.pid!,
    output: '',
    exited: once(child, 'close').then(([code]) => code),
    signal: (name: NodeJS.Signals) => child.kill(name),
    signalGroup: (name: NodeJS.Signals) => process.kill(-child.pid!, name),
  };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => {
      running.output += text;
    });
  }
  onTestFinished(async () => {
    if (child.exitCode === null && child.signalCode === null) running.signalGroup('SIGKILL');
    await running.exited;
  });
  return running;
}

export const startSegue = (args: string[]) => start(process.execPath, [command, ...args]);

function processes() {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n');
  const rows = lines.map((line) => line.trim().split(/\s+/));
  return rows.filter(([, , state, ...args]) => !state.startsWith('Z') && args.join(' ').includes('child.js'));
}

/** The pool processes that `pid` started. */
export function childrenOf(pid: number) {
  return processes().flatMap(([child, parent]) => (Number(parent) === pid ? [Number(child)] : []));
}

export const isRunning = (pid: number) => processes().some(([child]) => Number(child) === pid);

/** An HTTP server on loopback, until the test ends. `requests` lists the paths that it was asked for. */
export async function serve(listener: RequestListener) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url!);
    listener(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(async () => void (await close()));
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, port, requests, close };
}

/** Serves a terse transcript, but keeps each request waiting until `release`: a job that lasts as long as a test needs. */
export async function slowEpisode() {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const server = await serve((_, response) => void released.then(() => response.end(terseTranscript())));
  return { ...server, url: `${server.url}/slow.vtt`, release };
}
