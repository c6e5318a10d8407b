import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { readText } from '../../files/text.ts';
import type { Job } from '../../jobs/job.ts';
import { type BatchFlags, spokenLanguage, titleEndpointOf } from './flags.ts';
import { override, ShowSettings } from './show-settings.ts';

/** Joins the command line with each show's `segue.json`, into the parts of a job that they decide. */
export class Planner {
  readonly #flags: BatchFlags;
  readonly #settings = new ShowSettings();
  readonly #hints = new Map<string, string>();

  constructor(flags: BatchFlags) {
    this.#flags = flags;
  }

  /** A worker has another working folder. Anywhere else, messages read better with paths as they were typed. */
  path(path: string): string {
    return this.#flags.redis ? resolve(path) : path;
  }

  /** `format` is the show's usual one, whatever the command line says. */
  async plan(folder?: string): Promise<Pick<Job, 'options' | 'models' | 'force'> & { format?: string }> {
    const usual = folder ? await this.#settings.of(folder) : {};
    const flags = override(usual, this.#flags);
    const { chapters: count, detail, minLength, language, hints, model, speechModel, cache, force } = flags;
    if (hints && !this.#hints.has(hints)) this.#hints.set(hints, await readText(hints));
    return {
      options: {
        count,
        detail,
        minLength,
        language: language && (await spokenLanguage(language)),
        hints: hints && this.#hints.get(hints),
        titleEndpoint: titleEndpointOf(flags),
      },
      // What is left out here is for whoever runs the job to choose.
      models: {
        ...(model && { model: this.path(model) }),
        ...(speechModel && { speechModel: existsSync(speechModel) ? this.path(speechModel) : speechModel }),
        ...(cache === false && { cache }),
      },
      force,
      format: usual.format,
    };
  }
}
