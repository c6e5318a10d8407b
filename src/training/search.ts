import type { Model } from '../boundaries/model.ts';
import { Random } from '../core/random.ts';
import type { Task } from '../core/task.ts';
import { type SegmenterConfig, trainSegmenter } from './train-segmenter.ts';

/** What a search varies. `rate` replaces the recipe's. */
type Settings = Pick<Model['network'], 'layers' | 'units' | 'dropout'> & { rate?: number };

export interface Trial {
  settings: Settings;
  /** On the validation episodes, as training went on. */
  losses: number[];
}

/** The model's own settings, then the others around them in random order. */
function settingsToTry({ network }: Model, { recipe, seed }: SegmenterConfig): Settings[] {
  const { layers, units, dropout } = network;
  let grid: Settings[] = [{ layers, units, dropout, rate: recipe?.rate }];
  const vary = (...changes: Partial<Settings>[]): void => {
    grid = grid.flatMap((settings) => [settings, ...changes.map((change) => ({ ...settings, ...change }))]);
  };
  vary({ layers: layers === 1 ? 2 : 1 });
  vary({ units: Math.ceil(units / 2) }, { units: 2 * units });
  vary({ dropout: 0 }, { dropout: 0.5 });
  if (recipe) vary({ rate: recipe.rate * 0.3 }, { rate: recipe.rate * 2 });
  return [grid[0]!, ...new Random(seed).shuffled(grid.slice(1))];
}

/** Trains the model with up to `count` settings, its own first, and keeps the lowest validation loss. */
export async function searchSegmenter(
  start: Model,
  config: SegmenterConfig,
  count: number,
  task: Task,
): Promise<{ model: Model; best: Trial; trials: Trial[] }> {
  const trials: Trial[] = [];
  let kept: { model: Model; best: Trial } | undefined;
  // Without validation episodes there is nothing to choose by.
  for (const settings of settingsToTry(start, config).slice(0, config.validation.length ? count : 1)) {
    const { rate, ...network } = settings;
    const model = { ...start, network: { ...start.network, ...network } };
    const trial: Trial = { settings, losses: [] };
    const own = {
      ...config,
      recipe: config.recipe && { ...config.recipe, rate: rate! },
      checkpoint: config.checkpoint && `${config.checkpoint}.${trials.length}`,
      onValidated: (losses: number[]) => trial.losses.push(...losses),
    };
    model.weights = await trainSegmenter(model, own, task);
    trials.push(trial);
    if (!kept || Math.min(...trial.losses) < Math.min(...kept.best.losses)) kept = { model, best: trial };
  }
  return { ...kept!, trials };
}
