import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type NamedOption, optionsIn, valueAt } from '../../core/option-schema.ts';
import { CHAPTER_OPTIONS, SEGUE_OPTIONS } from '../../core/options.ts';
import { readText } from '../../files/text.ts';
import type { Job } from '../../jobs/job.ts';
import { machineSettings } from '../option-flags.ts';
import { printWarning } from '../terminal.ts';
import { type BatchFlags, spokenLanguage } from './flags.ts';
import { override, ShowSettings } from './show-settings.ts';

/** Joins the command line with each show's `segue.json`, into the parts of a job that they decide. */
export class Planner {
  readonly #flags: BatchFlags;
  readonly #settings = new ShowSettings();
  readonly #texts = new Map<string, string>();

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
    flags.language &&= await spokenLanguage(flags.language);
    // Commander sets this by default, and what a job leaves out is for whoever runs it to choose.
    if (flags.cache) flags.cache = undefined;
    const travelling = ['episode', 'batch', 'show'] as const;
    return {
      options: {
        ...(await this.#valuesOf(optionsIn(CHAPTER_OPTIONS, ...travelling), flags)),
        ...machineSettings(flags),
      },
      models: await this.#valuesOf(optionsIn(SEGUE_OPTIONS, ...travelling), flags),
      force: flags.force,
      format: usual.format,
    };
  }

  /** Starts and outlines are left out: each job reads its own, so that a missing file fails only that episode. */
  async #valuesOf(options: NamedOption[], flags: BatchFlags): Promise<object> {
    const values: Record<string, unknown> = {};
    for (const option of options) {
      const given = valueAt(flags, option.name);
      if (given === undefined || given === '' || option.file === 'starts' || option.file === 'outline')
        continue;
      values[option.name] = option.file ? await this.#fromFile(option, String(given), flags.encoding) : given;
    }
    return values;
  }

  async #fromFile({ file, names }: NamedOption, path: string, encoding?: string): Promise<string> {
    if (file === 'path') return names && !existsSync(path) ? path : this.path(path);
    if (!this.#texts.has(path))
      this.#texts.set(path, await readText(path, { encoding, onWarning: printWarning }));
    return this.#texts.get(path)!;
  }
}
