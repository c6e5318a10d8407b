import { once } from 'node:events';
import { access } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import open from 'open';
import { messageOf, SegueError } from '../core/errors.ts';
import { isMediaPath } from '../files/episodes.ts';
import { withFile } from '../files/file-error.ts';
import type { SegueOptions } from '../pipeline/options.ts';
import type { LibraryOptions } from '../server/editor/library.ts';
import { type RunningServer, type ServerOptions, startServer } from '../server/server.ts';
import { isWebAddress } from './chapters/flags.ts';
import { type EpisodeInput, findInputs } from './chapters/inputs.ts';
import { checkOutputsDiffer } from './chapters/plan.ts';
import { Planner } from './chapters/planner.ts';
import { segueOptions, USUAL_PORT } from './flags.ts';
import { interruption, printNote, printResult, printWarning } from './terminal.ts';

interface ServerFlags extends SegueOptions {
  port?: number;
  host: string;
}

export interface ServeFlags extends ServerFlags {
  processes: number;
  maxUpload: number;
  maxQueue: number;
}

export interface ReviewFlags extends ServerFlags {
  transcript?: string;
  language?: string;
  encoding?: string;
  hints?: string;
  output?: string;
  outDir?: string;
  inbox: string;
  open: boolean;
}

function serverOptions(flags: ServerFlags): ServerOptions {
  return {
    host: flags.host,
    ports: [flags.port ?? USUAL_PORT],
    // An argument would show in the list of processes.
    token: process.env.SEGUE_TOKEN || undefined,
    // The editor serves one person, whose own disk is the limit.
    maxUploadBytes: Number.POSITIVE_INFINITY,
    maxQueue: Number.POSITIVE_INFINITY,
    processes: 1,
    models: segueOptions(flags),
  };
}

async function runUntilStopped(server: RunningServer, address: string, note: string): Promise<void> {
  printResult(`${address}\n`);
  printNote(`${note} Press Ctrl-C to stop.`);
  if (!interruption.signal.aborted) await once(interruption.signal, 'abort');
  await server.close();
}

export async function serve(flags: ServeFlags): Promise<void> {
  const options = serverOptions({ ...flags, cache: flags.cache ?? false });
  const { processes, maxUpload, maxQueue } = flags;
  const server = await startServer({ ...options, processes, maxUploadBytes: maxUpload * 1e6, maxQueue });
  await runUntilStopped(server, server.url, `The API is described at ${server.url}/openapi.json.`);
}

/** The episodes that `inputs` stand for or, with none, those in the inbox. */
async function episodesToReview(inputs: string[], inbox: string): Promise<EpisodeInput[]> {
  if (inputs.length === 0) return (await findInputs([inbox]).catch(() => undefined))?.episodes ?? [];
  for (const input of inputs) {
    if (isWebAddress(input))
      throw new SegueError('usage', `The editor opens only files; download ${input} first.`);
    await withFile('read', input, () => access(input));
  }
  const { episodes, faults } = await findInputs(inputs);
  for (const error of faults.values()) printWarning({ code: 'folder-skipped', message: messageOf(error) });
  return episodes;
}

/** Each episode's file, and the one that `segue chapters` writes with the same flags. */
async function filesToReview(inputs: string[], flags: ReviewFlags): Promise<LibraryOptions['files']> {
  const { transcript, output, outDir, inbox } = flags;
  const episodes = await episodesToReview(inputs, inbox);
  const only = inputs.length === 1 && episodes.length === 1 && episodes[0]!.source;
  if (transcript && !(only && isMediaPath(only)))
    throw new SegueError('usage', '--transcript fits one recording; name that one alone.');
  if (output && !(only && /\.json$/i.test(output) && resolve(output) !== resolve(only)))
    throw new SegueError('usage', "-o names one episode's chapters; give one episode, and a .json file.");
  if (outDir && inputs.length === 0)
    throw new SegueError('usage', `Name the episodes whose chapters are in ${outDir}, as for the batch.`);
  const files = episodes.map(({ source, stem }) => ({
    path: source,
    chapters: outDir ? join(outDir, `${stem}.chapters.json`) : output,
  }));
  checkOutputsDiffer(files.map(({ path, chapters }) => [path, chapters]));
  return files;
}

export async function review(inputs: string[], flags: ReviewFlags): Promise<void> {
  const { transcript, inbox } = flags;
  const files = await filesToReview(inputs, flags);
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
