import { SegueError } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import { encoderNamed } from '../features/registry.ts';
import type { Runtime } from '../nn/runtime.ts';
import { type Weights, withPrefix } from '../nn/tensor.ts';

/** The weights that these encoders start from, as `<encoder>.<name>`. `files` names a user's own. */
export async function readEncoderWeights(
  names: readonly string[],
  files: Record<string, string> | undefined,
  runtime: Runtime,
  task: Task,
): Promise<Weights> {
  const weights: Weights = new Map();
  for (const name of names) {
    const own = await encoderNamed(name).read?.(files?.[name], runtime, task);
    if (!own && files?.[name])
      throw new SegueError('usage', `The ${name} encoder takes no file of weights; leave it out.`);
    for (const entry of withPrefix(own ?? new Map(), `${name}.`)) weights.set(...entry);
  }
  return weights;
}
