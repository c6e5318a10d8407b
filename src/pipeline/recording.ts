import { listenTo } from '../audio/listen-to.ts';
import type { Task } from '../core/task.ts';
import { jsonCodec, type ResultCache } from '../files/result-cache.ts';
import { digestAudio } from '../media/digest.ts';
import { digestWeights } from '../nn/safetensors.ts';
import { Listener, type Soundscape } from '../sound/listener.ts';
import { soundModel } from '../sound/model.ts';
import { STAGE_VERSIONS } from './stages.ts';

/** A media file during one call. One pass serves both recognition and the soundscape. */
export class Recording {
  readonly path: string;
  readonly #cache: ResultCache;
  readonly #cores: number;
  readonly #task: Task;
  #listener: Listener | undefined;
  #digest: Promise<string> | undefined;
  #soundscape: Promise<Soundscape> | undefined;

  constructor(path: string, cache: ResultCache, cores: number, task: Task) {
    this.path = path;
    this.#cores = cores;
    this.#cache = cache;
    this.#task = task;
  }

  /** Tags don't count, so that embedding chapters leaves cached results valid. */
  digest(): Promise<string> {
    this.#digest ??= digestAudio(this.path, this.#task);
    return this.#digest;
  }

  /** A listener for whatever decodes the recording, which spares `soundscape` a pass of its own. */
  async listener(): Promise<Listener> {
    this.#listener = new Listener((await soundModel()).embedder);
    return this.#listener;
  }

  soundscape(): Promise<Soundscape> {
    const key = async (): Promise<string[]> => [
      `soundscape ${STAGE_VERSIONS.listening} ${digestWeights((await soundModel()).embedder)}`,
      await this.digest(),
    ];
    const hear = async (): Promise<Soundscape> =>
      this.#listener?.soundscape ??
      (await this.listener()).hearOut(listenTo(this.path, { ...this.#task, cores: this.#cores }));
    this.#soundscape ??= this.#cache.remember(key, jsonCodec<Soundscape>(), this.#task, hear);
    return this.#soundscape;
  }
}
