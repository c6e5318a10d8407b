// What the multilingual model learns from.
import type { Model } from '../../src/boundaries/model.ts';
import type { Quotas } from './corpus.ts';
import { type FirstStage, learnCues, read, type Sources, samplesOf, scan } from './recipes.ts';

/** English talk stands in for the languages whose cue phrases it doesn't know. */
export async function multilingual(networks: Model, sources: Sources): Promise<FirstStage> {
  const chinese = (perShow: number): Quotas => ({ 'more/chinese': perShow, 'more/chinese-coarse': perShow });
  const cues = learnCues(samplesOf(await read(sources, chinese(12))), 'zh');
  const model = { ...networks, scorers: ['bilstm'] };
  const examples = await read(sources, { 'more/talk': 6, 'more/talk-coarse': 6, ...chinese(2) });
  return {
    model: { ...model, scorers: ['bilstm', 'cues'], weights: new Map([...model.weights, ...cues.all]) },
    episodes: await scan(sources, model, examples, (show) => cues.without.get(show) ?? cues.all),
    columns: ['bilstm', 'cues'],
  };
}
