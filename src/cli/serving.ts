import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { access } from 'node:fs/promises';
import open from 'open';
import { SegueError } from '../core/errors.ts';
import { findEpisodes, isMediaPath } from '../files/episodes.ts';
import { withFile } from '../files/file-error.ts';
import type { SegueOptions } from '../pipeline/options.ts';
import { type RunningServer, type ServerOptions, startServer } from '../server/server.ts';
import { isWebAddress } from './chapters/flags.ts';
import { findInputs } from './chapters/inputs.ts';
import { Planner } from './chapters/planner.ts';
import { segueOptions } from './flags.ts';
import { interruption, printNote, printResult } from './terminal.ts';

const USUAL_PORT = 4770;

interface ServerFlags extends SegueOptions {
  port?: number;
  host: string;
  maxUpload: number;
  maxQueue: number;
}

export interface ServeFlags extends ServerFlags {
  processes: number;
}

export interface ReviewFlags extends ServerFlags {
  transcript?: string;
  language?: string;
  hints?: string;
  inbox: string;
  open: boolean;
}

function serverOptions(flags: ServerFlags): ServerOptions {
  return {
    host: flags.host,
    ports: [flags.port ?? USUAL_PORT],
    // An argument would show in the list of processes.
    token: process.env.SEGUE_TOKEN || undefined,
    maxUploadBytes: flags.maxUpload * 1e6,
    maxQueue: flags.maxQueue,
    processes: 1,
    models: segueOptions(flags),
  };
}

async function runUntilStopped(server: RunningServer, address: string, note: string): Promise<void> {
  await printResult(`${address}\n`);
  printNote(`${note} Press Ctrl-C to stop.`);
  if (!interruption.signal.aborted) await once(interruption.signal, 'abort');
  await server.close();
}

export async function serve(flags: ServeFlags): Promise<void> {
  const options = serverOptions({ ...flags, cache: flags.cache ?? false });
  const server = await startServer({ ...options, processes: flags.processes });
  await runUntilStopped(server, server.url, `The API is described at ${server.url}/openapi.json.`);
}

/** A file for each episode that `inputs` stand for or, with none, for each in the inbox. */
async function filesToReview(inputs: string[], inbox: string): Promise<string[]> {
  if (inputs.length === 0) {
    const dropped = existsSync(inbox) ? await findEpisodes(inbox) : [];
    return dropped.flatMap(({ media, transcript }) => media ?? transcript ?? []);
  }
  for (const input of inputs) {
    if (isWebAddress(input))
      throw new SegueError('usage', `The editor opens only files; download ${input} first.`);
    await withFile('read', input, () => access(input));
  }
  return (await findInputs(inputs)).map(({ source }) => source);
}

export async function review(inputs: string[], flags: ReviewFlags): Promise<void> {
  const { transcript, inbox } = flags;
  const files = await filesToReview(inputs, inbox);
  if (transcript && (inputs.length !== 1 || files.length !== 1 || !isMediaPath(files[0]!))) {
    throw new SegueError('usage', '--transcript fits one recording; name that one alone.');
  }
  const planner = new Planner(flags);
  // A wrong flag is better reported here than on the page.
  await planner.plan();
  const options = serverOptions(flags);
  const server = await startServer({
    ...options,
    ports: flags.port === undefined ? [USUAL_PORT, 0] : options.ports,
    editor: { files, transcript, inbox, plan: (folder) => planner.plan(folder) },
  });

  const address = new URL(server.url);
  if (inputs.length > 0 && server.episodes.length === 1)
    address.searchParams.set('episode', server.episodes[0]!);
  if (options.token) address.searchParams.set('token', options.token);
  // With no browser to start, the printed address is enough.
  if (flags.open) void open(address.href).catch(() => {});
  await runUntilStopped(server, address.href, 'The editor is open at that address, and saves as you go.');
}
