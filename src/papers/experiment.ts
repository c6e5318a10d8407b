import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { SegueError } from '../core/errors.ts';
import type { Task, Warning } from '../core/task.ts';
import { writeFileAtomic } from '../files/atomic.ts';
import { digest } from '../files/digest.ts';
import { jsonCodec, ResultCache } from '../files/result-cache.ts';
import { PipelineContext } from '../pipeline/context.ts';
import { STUDIES } from './registry.ts';
import { type Report, reportJson } from './report.ts';
import { reportHtml } from './report-html.ts';
import type { StudyContext, StudyOptions } from './study.ts';

/** Raised when the same settings would train another model, so that a folder's older runs are not kept. */
const RUNS_VERSION = '3';

/**
 * Runs a paper's study on the labelled episodes under `folder`, and writes its report into `options.output`.
 * The same call after an interruption keeps the runs that had finished.
 */
export async function runExperiment(
  name: string,
  folder: string,
  options: StudyOptions,
): Promise<Report & { warnings: Warning[] }> {
  const study = await STUDIES.get(name)?.();
  if (!study) {
    const names = [...STUDIES.keys()].join(', ');
    throw new SegueError('usage', `There is no study named "${name}"; choose from ${names}.`);
  }
  const { output, signal, onProgress } = options;
  const warnings: Warning[] = [];
  const task: Task = { signal, onProgress, onWarning: (warning) => warnings.push(warning) };
  const runs = new ResultCache(join(output, 'runs'));
  const checkpoints = join(output, '.checkpoints');
  const lab: StudyContext = {
    context: new PipelineContext(options),
    task,
    remember: (key, compute) =>
      runs.remember(async () => [name, RUNS_VERSION, JSON.stringify(key)], jsonCodec(), task, compute),
    checkpoint: (key) => join(checkpoints, `${digest([name, JSON.stringify(key)])}.safetensors`),
  };
  const report = await study(folder, options, lab).finally(() => lab.context.transcriber.dispose());
  await writeFileAtomic(join(output, 'report.json'), reportJson(report));
  await writeFileAtomic(join(output, 'report.html'), reportHtml(report));
  await rm(checkpoints, { recursive: true, force: true });
  return { ...report, warnings };
}
