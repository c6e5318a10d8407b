import { once } from 'node:events';
import { access, chmod } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import envPaths from 'env-paths';
import open from 'open';
import { messageOf, SegueError } from '../core/errors.ts';
import { isMediaPath } from '../files/episodes.ts';
import { withFile } from '../files/file-error.ts';
import { makeFolder } from '../files/folders.ts';
import type { SegueOptions } from '../pipeline/options.ts';
import type { GivenFile } from '../server/editor/episode-paths.ts';
import { notedPorts, notePort } from '../server/editor/ports.ts';
import { type RunningServer, type ServerOptions, startServer } from '../server/server.ts';
import { isWebAddress, type RunnerFlags } from './chapters/flags.ts';
import { type EpisodeInput, findInputs } from './chapters/inputs.ts';
import { checkOutputsDiffer } from './chapters/plan.ts';
import { Planner } from './chapters/planner.ts';
import { segueOptions, USUAL_PORT } from './flags.ts';
import { interruption, printNote, printResult, printWarning } from './terminal.ts';

interface ServerFlags extends SegueOptions {
  port?: number;
  host: string;
}

export interface ServeFlags extends ServerFlags, RunnerFlags {
  dataDir?: string;
  keep: number;
  redis?: string;
  allowPrivate?: boolean;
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
    service: { maxUploadBytes: Number.POSITIVE_INFINITY, keepSeconds: 3600, note: printNote },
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

/** A server finds its jobs again by its port. One that takes any free port is a stranger each time, and has none. */
async function jobFolder({ dataDir, port = USUAL_PORT }: ServeFlags): Promise<string | undefined> {
  if (dataDir || port === 0) return dataDir && resolve(dataDir);
  const folder = join(envPaths('segue', { suffix: '' }).data, 'jobs', String(port));
  await withFile('write', folder, () => makeFolder(folder).then(() => chmod(folder, 0o700)));
  return folder;
}

export async function serve(flags: ServeFlags): Promise<void> {
  const { processes, maxUpload, maxQueue, keep, redis, allowPrivate, cache = false } = flags;
  const folder = await jobFolder(flags);
  const service = {
    folder,
    redis,
    allowPrivate,
    keepSeconds: keep,
    maxUploadBytes: maxUpload * 1e6,
    webhookSecret: process.env.SEGUE_WEBHOOK_SECRET,
    defaults: await new Planner({ ...flags, cache }).plan(),
    note: printNote,
  };
  const server = await startServer({ ...serverOptions({ ...flags, cache }), processes, maxQueue, service });
  const kept = folder
    ? `Jobs are kept in ${folder}`
    : 'Jobs last until the server stops; --data-dir keeps them';
  await runUntilStopped(server, server.url, `The API is described at ${server.url}/openapi.json. ${kept}.`);
}

/** Refuses inputs and flags that don't fit, and returns the episodes that the inputs stand for. */
async function checkInputs(
  inputs: string[],
  { transcript, output, outDir }: ReviewFlags,
): Promise<EpisodeInput[]> {
  for (const input of inputs) {
    if (isWebAddress(input))
      throw new SegueError('usage', `The editor opens only files; download ${input} first.`);
    await withFile('read', input, () => access(input));
  }
  const { episodes = [], faults = [] } = inputs.length > 0 ? await findInputs(inputs) : {};
  for (const error of faults.values()) printWarning({ code: 'folder-skipped', message: messageOf(error) });
  const only = inputs.length === 1 && episodes.length === 1 && episodes[0]!.source;
  if (transcript && !(only && isMediaPath(only)))
    throw new SegueError('usage', '--transcript fits one recording; name that one alone.');
  if (output && !(only && /\.json$/i.test(output) && resolve(output) !== resolve(only)))
    throw new SegueError('usage', "-o names one episode's chapters; give one episode, and a .json file.");
  if (outDir && inputs.length === 0)
    throw new SegueError('usage', `Name the episodes whose chapters are in ${outDir}, as for the batch.`);
  return episodes;
}

/** Each episode's file, and the one that `segue chapters` writes with the same flags. */
function filesOf(episodes: EpisodeInput[], inputs: string[], flags: ReviewFlags): GivenFile[] {
  const { transcript, output, outDir, inbox } = flags;
  const inInbox = (path: string): boolean => join(resolve(path), sep).startsWith(join(resolve(inbox), sep));
  // The inbox often lies in the folder under review, and the editor lists it anyway.
  const files = episodes
    .filter(({ source }) => !inInbox(source) || inputs.some(inInbox))
    .map(({ source, stem }) => ({
      path: source,
      transcript,
      chapters: outDir ? join(outDir, `${stem}.chapters.json`) : output,
    }));
  checkOutputsDiffer(files.map(({ path, chapters }) => [path, chapters]));
  return files;
}

export async function review(inputs: string[], flags: ReviewFlags): Promise<void> {
  let files = filesOf(await checkInputs(inputs, flags), inputs, flags);
  const find = async (): Promise<GivenFile[]> => {
    if (inputs.length === 0 || flags.transcript || flags.output) return files;
    // While a folder is away or in a muddle, its episodes stay as they were last seen.
    files = await findInputs(inputs)
      .then(({ episodes }) => filesOf(episodes, inputs, flags))
      .catch(() => files);
    return files;
  };
  const planner = new Planner(flags);
  // A wrong flag is better reported here than on the page.
  await planner.plan();
  const options = serverOptions(flags);
  const command = JSON.stringify([flags.inbox, ...inputs].map((path) => resolve(path)));
  const usual = [...(await notedPorts(command)), USUAL_PORT];
  const server = await startServer({
    ...options,
    ports: flags.port === undefined ? [...usual, 0] : options.ports,
    editor: { find, inbox: flags.inbox, plan: (folder) => planner.plan(folder) },
  });

  const address = new URL(server.url);
  if (flags.port === undefined && Number(address.port) !== usual[0])
    await notePort(command, Number(address.port));
  if (server.episodes.length === 1) address.searchParams.set('episode', server.episodes[0]!);
  if (options.token) address.searchParams.set('token', options.token);
  // With no browser to start, the printed address is enough.
  if (flags.open) void open(address.href).catch(() => {});
  await runUntilStopped(server, address.href, 'The editor is open at that address, and saves as you go.');
}
