const LONGEST = 500;

/** States to undo and redo. */
export interface History<State> {
  past: readonly State[];
  present: State;
  future: readonly State[];
  /** Names the run of changes that made the present, such as typing in one field. A run undoes at once. */
  run?: string;
}

export function begin<State>(present: State): History<State> {
  return { past: [], present, future: [] };
}

export function record<State>(history: History<State>, state: State, run?: string): History<State> {
  if (state === history.present) return history;
  const past = run && run === history.run ? history.past : [...history.past.slice(-LONGEST), history.present];
  return { past, present: state, future: [], run };
}

/** The state from which `run` began, or would begin. */
export function startOfRun<State>(history: History<State>, run: string): State {
  return run === history.run ? history.past.at(-1)! : history.present;
}

/** Takes back `run`, and leaves nothing to redo. */
export function abandon<State>(history: History<State>, run: string): History<State> {
  return run === history.run ? { ...undo(history), future: [] } : history;
}

export function undo<State>(history: History<State>): History<State> {
  const { past, present, future } = history;
  if (past.length === 0) return history;
  return { past: past.slice(0, -1), present: past.at(-1)!, future: [present, ...future] };
}

export function redo<State>(history: History<State>): History<State> {
  const { past, present, future } = history;
  if (future.length === 0) return history;
  return { past: [...past, present], present: future[0]!, future: future.slice(1) };
}
