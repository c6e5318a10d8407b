import { existsSync } from 'node:fs';
import { open, readdir, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { tryLock } from 'fs-native-extensions';
import { SegueError } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import { digestFile } from '../files/digest.ts';
import { withFile } from '../files/file-error.ts';
import { makeFolder } from '../files/folders.ts';
import { type DownloadOptions, download } from '../net/download.ts';
import { StatusError } from '../net/faults.ts';
import { request } from '../net/http.ts';
import { withRetries } from '../net/retry.ts';
import { lowerLayersFile, type PinnedModel, WEIGHTS_FILE } from './catalogue.ts';
import { downloadLowerLayers } from './lower-layers.ts';

const POLL_MS = 200;
/** Two billion parameters in float32. */
const MOST_BYTES = 8e9;

interface HubFile {
  model: string;
  file: string;
  /** Absent for a model that the user named, which comes from its main branch. */
  pinned?: PinnedModel;
}

/** What the hub says of a file before sending it. A plain mirror says neither. */
interface Version {
  commit?: string;
  /** Known for large files. */
  sha256?: string;
}

function advise(fault: unknown): string | undefined {
  const answer = fault instanceof StatusError ? fault : undefined;
  if (answer?.mayPass) return undefined;
  const { 'x-error-code': code, 'x-error-message': message } = answer?.headers ?? {};
  if (code === 'GatedRepo') return "accept the model's terms on the hub, and set HF_TOKEN";
  if (code === 'EntryNotFound') return 'choose a model that has this file';
  if (String(message).startsWith('Invalid credentials')) return 'correct or unset HF_TOKEN';
  // The hub answers so for a model that doesn't exist, too.
  if (answer?.status === 401) return "check the model's name, and set HF_TOKEN if it is private";
  return 'check the name and the connection, or name a folder that holds the model';
}

export function isNotFound(error: unknown): boolean {
  return error instanceof Error && error.cause instanceof StatusError && error.cause.status === 404;
}

function addressOf(model: string, revision: string, file: string): string {
  const hub = process.env.HF_ENDPOINT?.replace(/\/+$/, '') || 'https://huggingface.co';
  return `${hub}/${model}/resolve/${revision}/${file}`;
}

function findVersion(url: string, options: DownloadOptions): Promise<Version> {
  // With no network at all, the first run should say so soon.
  return withRetries(url, { ...options, backOffMs: 250 }, async () => {
    const { statusCode = 0, headers } = await request(url, {
      ...options,
      method: 'HEAD',
      stopsAt: (redirect) => 'x-repo-commit' in redirect.headers,
    }).then((response) => response.resume());
    if (statusCode >= 400) throw new StatusError(statusCode, headers);
    return {
      commit: /^[\da-f]{40}$/.exec(String(headers['x-repo-commit']))?.[0],
      sha256: /[\da-f]{64}/.exec(String(headers['x-linked-etag']))?.[0],
    };
  });
}

/** Removes what stopped downloads of `path` left. */
async function removeParts(path: string): Promise<void> {
  const folder = dirname(path);
  for (const name of await readdir(folder)) {
    if (name.startsWith(`${basename(path)}.`) && name.endsWith('.part')) await rm(join(folder, name));
  }
}

/**
 * Downloads a file of a model on Hugging Face to `path`, where it appears only when it is whole. A stopped
 * download goes on where it was, and processes that want the same file share one. A model's lower layers
 * don't appear if the server serves no ranges.
 */
export async function fetchFromHub({ model, file, pinned }: HubFile, path: string, task: Task): Promise<void> {
  const layers = pinned?.lowerLayers && file === lowerLayersFile(pinned.lowerLayers) && pinned.lowerLayers;
  const source = layers ? WEIGHTS_FILE : file;
  const name = `${model}/${source}`;
  if (/^(1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? ''))
    throw new SegueError('network', `Can't download ${name} while HF_HUB_OFFLINE is set; unset it.`);
  const pin = pinned?.files[file];
  const options = { ...task, name, advise, maxBytes: MOST_BYTES, token: process.env.HF_TOKEN?.trim() };
  const look = (revision: string): Promise<Version> => findVersion(addressOf(model, revision, source), options);
  const found = await look(pinned?.commit ?? 'main').then(
    (version) => ({ ...version, commit: pinned?.commit ?? version.commit }),
    // A mirror may keep only the main branch. The checksum pins the file all the same.
    (error) => (pin && isNotFound(error) ? look('main') : Promise.reject(error)),
  );
  const revision = found.commit ?? 'main';
  const sha256 = pin?.sha256 ?? found.sha256;
  const url = addressOf(model, revision, source);
  const part = `${path}.${revision}.part`;

  await withFile('write', path, async () => {
    await makeFolder(dirname(path));
    // The system frees the lock when its holder ends, however it ends. Removing the file would let two hold it.
    // Windows locks only a file that is open for reading too.
    const lock = await open(`${path}.lock`, 'a+');
    try {
      while (!tryLock(lock.fd)) {
        const done = (await stat(part).catch(() => undefined))?.size ?? 0;
        task.onProgress?.({ stage: 'download', subject: name, done });
        await setTimeout(POLL_MS);
        task.signal?.throwIfAborted();
      }
      if (existsSync(path)) return;
      if (!layers) await download(url, part, { ...options, immutable: Boolean(found.commit || pin) });
      else if (!(await downloadLowerLayers(url, part, layers, options))) return;
      // A digest is the first half of a SHA-256.
      const isWhole = sha256?.startsWith(await digestFile(part, task)) ?? true;
      if (isWhole) await rename(part, path);
      await removeParts(path);
      if (!isWhole) throw new SegueError('network', `${name} arrived damaged; run the command again, or check HF_ENDPOINT.`);
    } finally {
      await lock.close();
    }
  });
}
