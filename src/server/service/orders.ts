// The three ways to ask for a job: an upload, a URL, and another layout. Each becomes the work that a pool runs.
import type { IncomingMessage } from 'node:http';
import { basename } from 'node:path';
import { unescape as decodePercents } from 'node:querystring';
import { SegueError } from '../../core/errors.ts';
import type { Job as Work } from '../../jobs/job.ts';
import { checkRequest, type JobRequest, optionsFromParts, PARTS } from '../job-options.ts';
import { Refusal } from '../problems.ts';
import type { Job as JobStatus } from '../schemas.ts';
import { receiveFiles, safeName } from '../upload.ts';
import type { JobStore } from './store.ts';

/** What a server lets a job fetch or store. */
export interface Limits {
  /** For an upload, or a file at a URL. */
  maxUploadBytes: number;
  /** Lets URLs and webhooks lead to the server's own network. */
  allowPrivate?: boolean;
}

/** An episode, ready to be worked on. */
interface Received extends Pick<Work, 'input' | 'options'> {
  name: string;
  /** The recording, where it is a file here. */
  media?: string;
}

/** Gathers a new job's episode, with any files of its own in the store. */
export type Order = (
  id: string,
  options: Work['options'],
  context: Limits & { store: JobStore },
) => Promise<Received>;

export function uploaded(incoming: IncomingMessage): Order {
  return async (id, asked, { store, maxUploadBytes }) => {
    const files = await receiveFiles(incoming, PARTS, store.inputFolder(id), maxUploadBytes);
    const options: JobRequest = { ...asked, ...(await optionsFromParts(files, asked.encoding)) };
    checkRequest(options);
    return { name: basename(files.file), input: files.file, options, media: files.file };
  };
}

export function onTheWeb(url: string | undefined): Order {
  if (!url) throw new SegueError('usage', 'The JSON has no `url`; give one, or upload a file in a form.');
  const name = safeName(decodePercents(new URL(url).pathname.split('/').at(-1)!) || 'episode');
  return async (_, { transcript, ...options }, { maxUploadBytes, allowPrivate }) => {
    const transcripts = transcript ? [transcript] : [];
    return {
      name,
      input: { url, transcripts, publicOnly: !allowPrivate, maxBytes: maxUploadBytes },
      options,
    };
  };
}

/** `source` is a job that is done. */
export function laidOutAgain(source: JobStatus, embed?: boolean): Order {
  if (embed) requireMedia(source);
  return async (id, options, { store }) => {
    const { result, hints } = await store.readResult(source.id);
    const { transcript, scores, jingles, candidates } = result;
    return {
      name: source.name,
      input: { transcript, scores, jingles, candidates, warnings: [] },
      options: { hints, ...options },
      media: embed ? await store.shareMedia(source, id) : undefined,
    };
  };
}

export function requireMedia({ embed }: JobStatus): void {
  if (embed) return;
  throw new Refusal(409, 'no-media', "This job's recording was not kept; send it again with embed=true.");
}
