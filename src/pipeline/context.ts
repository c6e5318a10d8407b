import { ResultCache } from '../files/result-cache.ts';
import { Runtime } from '../nn/runtime.ts';
import type { SegueOptions } from './options.ts';
import { Transcriber } from './transcriber.ts';

/** The runtime, cache and transcriber that chaptering and training share. Making one loads nothing. */
export class PipelineContext {
  readonly runtime: Runtime;
  readonly cache: ResultCache;
  readonly transcriber: Transcriber;

  constructor(options: SegueOptions) {
    this.runtime = new Runtime(options);
    this.cache = ResultCache.for(options);
    this.transcriber = new Transcriber(this.runtime, this.cache, options.speechModel);
  }
}
