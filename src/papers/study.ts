import type { Task } from '../core/task.ts';
import type { Tuning } from '../features/encoder.ts';
import type { PipelineContext } from '../pipeline/context.ts';
import type { CallOptions, SegueOptions } from '../pipeline/options.ts';
import type { Report } from './report.ts';

export interface StudyOptions extends Omit<SegueOptions, 'model'>, CallOptions, Tuning {
  /** The folder for `report.html`, `report.json`, and the finished runs that a later call resumes from. */
  output: string;
  /** How many times to train each model. Default: the study's own. */
  seeds?: number;
  /** The most passes over the training episodes. Default: the paper's. */
  epochs?: number;
  /** How many epochs may pass without a better validation loss. Default: the preset's. */
  patience?: number;
  /** The most episodes to take from one show, spread evenly over it. Default: all. */
  perShow?: number;
  /** For `ghinassi`: the most episodes to train on, for a learning curve whose test episodes stay the same. Default: all. */
  trainOn?: number;
  /** The LSTM's units in each direction. Default: the paper's. */
  units?: number;
  /** For `ghinassi`: the chapters are separate stories, to split by reader and join anew, as `berlage` always does. */
  rejoin?: boolean;
  /** For `berlage`: how many settings to try for each row. Default: 6. */
  trials?: number;
  /** For `berlage`: ESC-50 or ESC-10, to train `sec` on unless its weights are given. */
  sounds?: string;
  /** For `berlage`: a folder of sounds for `fpc`'s fourth class. */
  jingles?: string;
  /** For `berlage`: labelled sounds to map, as ESC or in a folder for each class. Default: `sounds`. */
  clips?: string;
  /** Runs only the rows that these encoders can make. Default: all of the paper's. */
  encoders?: readonly string[];
  /** Files of weights, by the name of the encoder that reads them. */
  weights?: Record<string, string>;
  /** Boundary similarity's near-miss window, in sentences. Default: a seventh of the mean segment. */
  window?: number;
}

/** What a study works with. */
export interface StudyContext {
  context: PipelineContext;
  task: Task;
  /** Computes a JSON result once for each `key`, which must give all that it depends on, even across stops. */
  remember<Result>(key: unknown[], compute: () => Promise<Result>): Promise<Result>;
  /** A file for `fit` to save an unfinished network to. */
  checkpoint(key: unknown[]): string;
}

/** A paper's experiments, run on the labelled episodes under `folder`. */
export type Study = (folder: string, options: StudyOptions, lab: StudyContext) => Promise<Report>;
