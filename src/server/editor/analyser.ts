import { fileURLToPath } from 'node:url';
import { stampFile } from '../../files/digest.ts';
import { jsonCodec, ResultCache } from '../../files/result-cache.ts';
import { isUnfinished, type Job } from '../../jobs/job.ts';
import { identifyModels } from '../../jobs/model-id.ts';
import type { Pool, PoolCallOptions } from '../../jobs/pool.ts';
import type { ChapterResult, SegueOptions } from '../../pipeline/options.ts';

/** Chapters the editor's episodes. Results are cached whole, so reopening one waits for no model or queue. */
export class Analyser {
  readonly #pool: Pool;
  readonly #models: SegueOptions;
  readonly #cache: ResultCache;

  constructor(pool: Pool, models: SegueOptions) {
    this.#pool = pool;
    this.#models = models;
    this.#cache = ResultCache.for(models);
  }

  /** `stamp` changes whenever the job's files do. */
  async run(job: Job, stamp: string, call: PoolCallOptions): Promise<ChapterResult> {
    const key = [
      JSON.stringify([job, stamp, this.#models.device]),
      await identifyModels({ ...this.#models, ...job.models }),
      // Another release may give other chapters from the same models.
      await stampFile(fileURLToPath(import.meta.url)),
    ];
    const kept = await this.#cache.find(key, jsonCodec<ChapterResult>());
    if (kept) return kept;
    const result = (await this.#pool.run(job, call)).result!;
    if (!isUnfinished(result)) await this.#cache.keep(key, jsonCodec(), result, {});
    return result;
  }
}
