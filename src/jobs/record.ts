import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { withFile } from '../files/file-error.ts';
import { makeFolder } from '../files/folders.ts';
import { type Job, nameOf, settingsOf } from './job.ts';
import type { Report } from './report.ts';

/** A folder's history: a line of JSON for each job that made something, or failed. */
export class BatchRecord {
  readonly path: string;

  private constructor(path: string) {
    this.path = path;
  }

  /** It throws if nothing can be written in `folder`, which is worth knowing before a batch starts. */
  static async open(folder: string): Promise<BatchRecord> {
    const record = new BatchRecord(join(folder, 'segue-record.jsonl'));
    await withFile('write', folder, () => makeFolder(folder));
    await record.#append('');
    return record;
  }

  /** `model` stands in where the job died before it could name its own. */
  async add(job: Job, report: Report, model?: string): Promise<void> {
    // Nothing happened to these, and a nightly run would repeat them without end.
    if (report.status === 'unchanged' || report.status === 'kept') return;
    const { status, error, warnings, duration, chapterCount, doubt, seconds } = report;
    const entry = {
      version: 1,
      time: new Date().toISOString(),
      input: nameOf(job),
      output: job.output?.path,
      status,
      error,
      warnings,
      duration,
      chapterCount,
      doubt,
      transcript: report.transcript,
      seconds,
      model: report.model ?? model,
      settings: {
        ...settingsOf(job.options),
        ...job.models,
        startsFrom: job.startsFrom,
        format: job.output?.format,
      },
    };
    await this.#append(`${JSON.stringify(entry)}\n`);
  }

  #append(text: string): Promise<void> {
    return withFile('write', this.path, () => appendFile(this.path, text));
  }
}
