import { randomUUID } from 'node:crypto';
import { join, sep } from 'node:path';
import { messageOf, SegueError } from '../../core/errors.ts';
import type { Outcome, Job as Work } from '../../jobs/job.ts';
import type { PoolCallOptions } from '../../jobs/pool.ts';
import { AddressGuard, PrivateAddressError } from '../../net/address-guard.ts';
import type { ChapterResult } from '../../pipeline/options.ts';
import { checkRequest, type JobRequest, PARTS } from '../job-options.ts';
import { Job, type Jobs, queued, requireDone } from '../jobs.ts';
import { Refusal } from '../problems.ts';
import type { Job as JobStatus, Problem } from '../schemas.ts';
import type { Limits, Order } from './orders.ts';
import type { JobRecord, JobStore } from './store.ts';
import type { Webhooks } from './webhooks.ts';

const SWEEP_MS = 60_000;

/** Where jobs wait and run: this machine's `Pool`, or a `QueueRunner`. */
interface Runner {
  run(work: Work, call: PoolCallOptions & { id: string }): Promise<Pick<Outcome, 'result' | 'warnings'>>;
  dispose(): Promise<void> | void;
}

export interface ServiceSettings extends Limits {
  /** How long a job is kept after its end. */
  keepSeconds: number;
  /** The server's own options and models. They join a job as it runs, so no key is ever stored. */
  defaults?: Pick<Work, 'options' | 'models'>;
  note(message: string): void;
}

interface ServiceOptions extends ServiceSettings {
  /** The jobs that have not ended, which the editor adds its own to. */
  jobs: Jobs;
  store: JobStore;
  runner: Runner;
  webhooks?: Webhooks;
}

/**
 * The HTTP API's jobs. A job is in the store before its caller hears of it, and its result is there before it
 * counts as done. So a server that starts again only has to hand the runner whatever had not ended.
 */
export class JobService {
  readonly #options: ServiceOptions;
  readonly #store: JobStore;
  readonly #jobs: Jobs;
  /** The webhooks on their way, by job. */
  readonly #deliveries = new Map<string, AbortController>();
  #sweeper?: NodeJS.Timeout;

  constructor(options: ServiceOptions) {
    this.#options = options;
    this.#store = options.store;
    this.#jobs = options.jobs;
  }

  /** Takes up the jobs and webhooks that an earlier server left, and starts removing expired jobs. */
  async resume(): Promise<void> {
    for (const record of this.#store.all()) {
      if (record.status.endedAt) this.#notify(record.status.id);
      else this.#jobs.resume(await this.#start(record));
    }
    await this.#sweep();
    this.#sweeper = setInterval(() => this.#sweep(), Math.min(SWEEP_MS, this.#options.keepSeconds * 1000));
  }

  async submit(request: JobRequest, order: Order): Promise<JobStatus> {
    const { url, speechModel, embed, webhook, ...asked } = request;
    checkRequest(asked);
    if (webhook && !this.#options.webhooks) {
      throw new SegueError(
        'usage',
        "This server can't sign webhooks; start it with SEGUE_WEBHOOK_SECRET set.",
      );
    }
    for (const address of [url, asked.transcript, webhook]) if (address) await this.#checkAddress(address);

    const job = await this.#jobs.add(async () => {
      const id = randomUUID();
      try {
        const { name, input, options, media } = await order(id, asked, this.#options);
        const status: JobStatus = {
          ...queued(name, id),
          embed,
          webhook: webhook ? { state: 'pending', attempts: 0 } : undefined,
        };
        const copy = embed && { embed: { media, copy: this.#store.mediaPath(status) }, force: true };
        const record = { status, webhookUrl: webhook };
        const work = { input, options, models: speechModel ? { speechModel } : {}, ...copy };
        await this.#store.create(record, work);
        return await this.#start(record);
      } catch (error) {
        await this.#store.remove(id);
        if (error instanceof SegueError) error.message = this.#withoutPaths(id, error).message;
        throw error;
      }
    });
    return job.status;
  }

  status(id: string): JobStatus {
    const status = this.#jobs.find(id)?.status ?? this.#store.find(id)?.status;
    if (status) return status;
    throw new Refusal(404, 'not-found', 'There is no such job, or it has expired; send the file again.');
  }

  /** The newest first. */
  list(): JobStatus[] {
    return this.#store
      .all()
      .reverse()
      .map(({ status }) => this.status(status.id));
  }

  /** Throws, saying why, unless the job is done. */
  async result(id: string): Promise<ChapterResult> {
    requireDone(this.status(id));
    return this.#store.find(id) ? (await this.#store.readResult(id)).result : this.#jobs.find(id)!.result;
  }

  mediaPath(job: JobStatus): string {
    return this.#store.mediaPath(job);
  }

  /** Cancels a job that hasn't ended, and deletes it either way. */
  async remove(id: string): Promise<JobStatus> {
    const before = this.status(id);
    const job = this.#jobs.find(id);
    await job?.cancel();
    this.#jobs.forget(id);
    this.#deliveries.get(id)?.abort();
    if (this.#store.find(id)) await this.#store.remove(id);
    return job?.status ?? before;
  }

  /** Stops all work. What has not ended stays in the store for the next server. */
  async close(): Promise<void> {
    clearInterval(this.#sweeper);
    // A queue hears of no cancellation once it is disposed of, so its workers carry on.
    const disposal = this.#options.runner.dispose();
    await Promise.all([this.#jobs.cancelAll(), disposal]);
    for (const delivery of this.#deliveries.values()) delivery.abort();
    await this.#store.close();
  }

  /** Spares the caller a job that could only fail. The guard is asked again at each connection. */
  async #checkAddress(url: string): Promise<void> {
    if (this.#options.allowPrivate) return;
    const { hostname } = new URL(url);
    const fault = await new AddressGuard(true).admit(hostname).catch((error) => error);
    if (!(fault instanceof PrivateAddressError)) return;
    const advice = 'give a public one, or start the server with --allow-private';
    throw new Refusal(400, 'private-address', `${hostname} is a private address; ${advice}.`);
  }

  async #start({ status }: JobRecord): Promise<Job> {
    const { runner, defaults } = this.#options;
    const { id } = status;
    // Read ahead, so that jobs reach the runner in the order of their arrival.
    const reading = this.#store.readWork(id);
    await reading.catch(() => {});
    const run = async (hooks: PoolCallOptions): Promise<ChapterResult> => {
      const work = await reading;
      const options = { ...work.options, ...defaults?.options };
      const models = { ...defaults?.models, ...work.models };
      const outcome = await runner.run({ ...work, options, models }, { ...hooks, id });
      const warnings = outcome.warnings.map((warning) => this.#withoutPaths(id, warning));
      const result = { ...outcome.result!, warnings };
      await this.#store.writeResult(id, { result, hints: work.options.hints });
      return result;
    };
    return new Job(status, run, (ended) => this.#keep(ended));
  }

  async #keep(ended: JobStatus): Promise<JobStatus> {
    const { id, error } = ended;
    const expiresAt = new Date(Date.now() + this.#options.keepSeconds * 1000).toISOString();
    const status = { ...ended, expiresAt, error: error && this.#withoutPaths(id, error) };
    await this.#attempt(() => this.#store.update(id, status));
    await this.#attempt(() => this.#store.removeInputs(id));
    this.#notify(id);
    return status;
  }

  #notify(id: string): void {
    const { webhooks, note } = this.#options;
    const { status, webhookUrl } = this.#store.find(id) ?? {};
    if (!webhookUrl || status?.webhook?.state !== 'pending') return;
    if (!webhooks) {
      note(`The webhook of job ${id} waits until SEGUE_WEBHOOK_SECRET is set.`);
      return;
    }
    const stop = new AbortController();
    this.#deliveries.set(id, stop);
    void webhooks
      .deliver(
        webhookUrl,
        status,
        (webhook) => this.#attempt(() => this.#store.update(id, { webhook })),
        stop.signal,
      )
      // It was stopped, and its record says how far it got.
      .catch(() => {})
      .finally(() => this.#deliveries.delete(id));
  }

  /** A job outlasts its time while its webhook is still being tried. */
  async #sweep(): Promise<void> {
    for (const { id, expiresAt } of this.#store.all().map(({ status }) => status)) {
      if (!expiresAt || Date.parse(expiresAt) > Date.now() || this.#deliveries.has(id)) continue;
      await this.#attempt(() => this.#store.remove(id));
    }
  }

  /** For upkeep that no request waits on: a full disk is noted, and the server goes on. */
  #attempt(work: () => Promise<void>): Promise<void> {
    return work().catch((error) => this.#options.note(`Warning: ${messageOf(error)}`));
  }

  /** Messages name the user's files, not the server's copies. */
  #withoutPaths(id: string, { code, message }: Problem): Problem {
    const uploads = Object.keys(PARTS).map((part) => join(this.#store.inputFolder(id), part));
    const folders = [...uploads, this.#store.folderOf(id)];
    return { code, message: folders.reduce((text, folder) => text.replaceAll(folder + sep, ''), message) };
  }
}
