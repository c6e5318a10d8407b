/** One step of a long call. */
export interface Progress {
  stage: 'download' | 'listen' | 'transcribe' | 'embed' | 'title' | 'train';
  /** Work done so far: bytes for `download`, seconds of audio for `listen` and `transcribe`, else items. */
  done: number;
  /** In the unit of `done`; absent when it can't be known. */
  total?: number;
  /** What the stage works on, such as a model's name. */
  subject?: string;
  /** How far the whole episode has got, from 0 to 1. It never goes back. Training has none. */
  fraction?: number;
}

/** Something that the user should know about a result that still stands. */
export interface Warning {
  /** A stable name, such as `timeline-mismatch`. */
  code: string;
  message: string;
}

/** How a long-running stage hears from, and reports to, its caller. */
export interface Task {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  onWarning?: (warning: Warning) => void;
}
