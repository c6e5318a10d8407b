import type { Episode, Example } from '../core/episode.ts';
import { encoderNamed } from '../features/registry.ts';
import { withoutPrefix, withPrefix } from '../nn/tensor.ts';
import { correct } from '../sound/correction.ts';
import { learnJingles } from '../sound/show-jingles.ts';
import type { Scored } from './candidates.ts';
import type { Model } from './model.ts';

const JINGLES = 'jingles.';

/** A model that listens for itself, or follows a paper, is left as it was trained. */
function takesCorrection({ preset, encoders }: Model): boolean {
  return !preset && encoders.every(({ name }) => encoderNamed(name).modality !== 'audio');
}

/** A model's probabilities for an episode, corrected by what its audio holds besides words. */
export async function withSound(
  model: Model,
  episode: Episode,
  probabilities: Float32Array,
): Promise<Scored> {
  const { transcript, interludes } = episode;
  if (!interludes || !takesCorrection(model)) return { transcript, scores: probabilities };
  const known = withoutPrefix(model.weights, JINGLES);
  return { transcript, ...(await correct(transcript.sentences, interludes, probabilities, known)) };
}

/** The model, with the sounds that recur at these episodes' chapter starts in place of any that it knew. */
export function withJingles(model: Model, examples: readonly Example[]): Model {
  const heard = examples.filter(({ interludes }) => interludes);
  if (heard.length === 0 || !takesCorrection(model)) return model;
  const others = [...model.weights].filter(([name]) => !name.startsWith(JINGLES));
  return { ...model, weights: new Map([...others, ...withPrefix(learnJingles(heard), JINGLES)]) };
}
