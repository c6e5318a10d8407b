import { link, readdir, readFile, rm } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import { z } from 'zod';
import { messageOf, SegueError } from '../../core/errors.ts';
import { writeFileAtomic } from '../../files/atomic.ts';
import { systemCode, withFile } from '../../files/file-error.ts';
import { makeFolder } from '../../files/folders.ts';
import { withLock } from '../../files/lock.ts';
import type { Job as Work } from '../../jobs/job.ts';
import type { ChapterResult } from '../../pipeline/options.ts';
import { Job as JobStatus } from '../schemas.ts';
import { Turns } from '../turns.ts';

const VERSION = 1;
const JOB_FOLDER = /^job-([\da-f-]{36})$/;
const WHOLE = { recursive: true, force: true };
/** A server that was killed a moment ago may still hold the folder. */
const LOCK_WAIT_MS = 2000;

const JobRecord = z.object({ status: JobStatus, webhookUrl: z.string().optional() });
export type JobRecord = z.infer<typeof JobRecord>;

/** What a job that is done keeps: all that another layout needs. */
export interface KeptResult {
  result: ChapterResult;
  hints?: string;
}

const readJson = async <Value>(path: string): Promise<Value> =>
  JSON.parse(await withFile('read', path, () => readFile(path, 'utf8')));

/** Takes the folder for this process, and returns the way to give it up. */
function hold(folder: string): Promise<() => void> {
  const signal = AbortSignal.timeout(LOCK_WAIT_MS);
  const advice = 'stop it, or give this one another --port and --data-dir';
  const taken = new SegueError('exists', `Another server keeps its jobs in ${folder}; ${advice}.`);
  return new Promise((resolve, reject) => {
    withLock(join(folder, 'jobs'), { signal }, () => new Promise<void>(resolve)).catch((error) =>
      reject(error === signal.reason ? taken : error),
    );
  });
}

/**
 * A folder for each of a server's jobs. A job exists once its `job.json` does, and is done once that says so,
 * so each is written last.
 *
 *     job-ID/job.json         its record
 *     job-ID/input/           its uploads and `work.json`, until it ends
 *     job-ID/result.json      once it is done
 *     job-ID/chaptered.mp3    if it was asked to embed
 */
export class JobStore {
  readonly #folder: string;
  readonly #release: () => void;
  readonly #records = new Map<string, JobRecord>();
  /** So that a late write can't bring a deleted job back. */
  readonly #turns = new Turns();

  private constructor(folder: string, release: () => void) {
    this.#folder = folder;
    this.#release = release;
  }

  /** `note` hears of jobs that can't be read. Their files are left as they are. */
  static async open(folder: string, note: (message: string) => void): Promise<JobStore> {
    const store = new JobStore(folder, await hold(folder));
    for (const name of await withFile('read', folder, () => readdir(folder))) {
      const id = JOB_FOLDER.exec(name)?.[1];
      if (!id) continue;
      await store.#load(id).catch((error) => note(`Passing over ${join(folder, name)}: ${messageOf(error)}`));
    }
    return store;
  }

  folderOf(id: string): string {
    return join(this.#folder, `job-${id}`);
  }

  inputFolder(id: string): string {
    return join(this.folderOf(id), 'input');
  }

  mediaPath({ id, name }: JobStatus): string {
    return join(this.folderOf(id), `chaptered${extname(name)}`);
  }

  find(id: string): JobRecord | undefined {
    return this.#records.get(id);
  }

  /** The oldest first. */
  all(): JobRecord[] {
    return [...this.#records.values()].sort((a, b) => (cursorOf(a.status) < cursorOf(b.status) ? -1 : 1));
  }

  async create(record: JobRecord, work: Work): Promise<void> {
    const { id } = record.status;
    await writeFileAtomic(join(this.inputFolder(id), 'work.json'), JSON.stringify(work));
    await this.#write(record);
    this.#records.set(id, record);
  }

  /** The change holds for this server's life even if the disk refuses it. */
  update(id: string, change: Partial<JobStatus>): Promise<void> {
    return this.#turns.run(async () => {
      const record = this.#records.get(id);
      if (!record) return;
      const changed = { ...record, status: { ...record.status, ...change } };
      await this.#write(changed).finally(() => this.#records.set(id, changed));
    });
  }

  readWork(id: string): Promise<Work> {
    return readJson(join(this.inputFolder(id), 'work.json'));
  }

  readResult(id: string): Promise<KeptResult> {
    return readJson(join(this.folderOf(id), 'result.json'));
  }

  writeResult(id: string, kept: KeptResult): Promise<void> {
    return writeFileAtomic(join(this.folderOf(id), 'result.json'), JSON.stringify(kept));
  }

  /** Gives job `id` the recording of `source` as an input, which then outlasts `source` at no cost in space. */
  async shareMedia(source: JobStatus, id: string): Promise<string> {
    const path = join(this.inputFolder(id), 'file', source.name);
    await withFile('write', path, async () => {
      await makeFolder(dirname(path));
      await link(this.mediaPath(source), path);
    });
    return path;
  }

  removeInputs(id: string): Promise<void> {
    return rm(this.inputFolder(id), WHOLE);
  }

  remove(id: string): Promise<void> {
    return this.#turns.run(async () => {
      this.#records.delete(id);
      // Without its record, whatever a kill leaves of the rest is swept up at the next start.
      await rm(join(this.folderOf(id), 'job.json'), { force: true });
      await rm(this.folderOf(id), { ...WHOLE, maxRetries: 3 });
    });
  }

  async close(): Promise<void> {
    await this.#turns.run(async () => this.#release());
  }

  #write(record: JobRecord): Promise<void> {
    const path = join(this.folderOf(record.status.id), 'job.json');
    return writeFileAtomic(path, `${JSON.stringify({ version: VERSION, ...record })}\n`);
  }

  async #load(id: string): Promise<void> {
    const text = await readFile(join(this.folderOf(id), 'job.json'), 'utf8').catch((error) =>
      systemCode(error) === 'ENOENT' ? undefined : Promise.reject(error),
    );
    // An upload was cut off, and nobody was told that it was taken.
    if (text === undefined) return this.remove(id);
    const stored = JSON.parse(text);
    if (stored.version > VERSION) throw new Error('a newer Segue wrote it; upgrade Segue.');
    const record = JobRecord.safeParse(stored).data;
    if (record?.status.id !== id) throw new Error('its job.json is damaged; delete the folder.');
    this.#records.set(id, record);
    if (record.status.endedAt) await this.removeInputs(id);
  }
}

/** A job's place in the order of arrival, which still means something after the job has gone. */
export function cursorOf({ createdAt, id }: JobStatus): string {
  return `${createdAt}_${id}`;
}
