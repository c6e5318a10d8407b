import type { SegueOptions } from '../pipeline/options.ts';

/** `Segue.modelId`, for a process that leaves the work to others. It throws if the model won't load. */
export async function identifyModels(options?: SegueOptions): Promise<string> {
  const { Segue } = await import('../pipeline/segue.ts');
  const segue = await Segue.load(options);
  return segue.modelId().finally(() => segue.dispose());
}
