import type { TransformerSize } from '../../core/stage.ts';
import { clamp } from '../../core/statistics.ts';
import type { Transcript } from '../../core/transcript.ts';
import { tanh } from '../../nn/activations.ts';
import type { Value } from '../../nn/graph.ts';
import { linear } from '../../nn/layers.ts';
import { Scope } from '../../nn/scope.ts';
import { type BertConfig, bert } from '../bert.ts';
import type { TextModel } from '../text-model.ts';

/** Tokens that the network reads at once, besides the opening one: about 75 seconds of speech. */
export const WINDOW = 255;
/** The width of the state that the segmenter gets for each sentence, beside its logit. */
export const STATE_WIDTH = 16;
/** The logit of a boundary before any evidence: about one sentence in thirty. */
const PRIOR = -3.5;
/** Layers × width² that there is time for: eight of RoBERTa's twelve. The others hardly add to F1. */
const LARGEST_TRUNK = 8 * 768 ** 2;

/** A transcript as one run of tokens, with a marker before each sentence. */
export interface Stream {
  ids: number[];
  /** Where each sentence's marker is. */
  markers: number[];
}

export function toStream(model: TextModel, { sentences }: Transcript): Stream {
  const ids: number[] = [];
  const markers = sentences.map(({ text }) => {
    const marker = ids.length;
    ids.push(model.closing, ...model.tokenise(` ${text}`));
    return marker;
  });
  return { ids, markers };
}

/** How many of a text model's layers are used, from the bottom. */
export function layersRead({ num_hidden_layers: layers, hidden_size: width }: TransformerSize): number {
  return clamp(Math.floor(LARGEST_TRUNK / width ** 2), 1, layers);
}

/** What the network makes of each token. */
interface Reading {
  /** [batch, length, 16] */
  states: Value;
  /** That a chapter opens here: [batch, length, 1]. */
  logits: Value;
  /** How great a change of subject is near, as logits, if it has learned that from graded candidates. */
  grades?: Value;
}

/** Declares `ids` and `present`. */
export function readWindows(scope: Scope, config: BertConfig): Reading {
  const { graph } = scope.network;
  const ids = graph.input('ids', 'int32', ['batch', 'length']);
  const present = graph.input('present', 'float32', ['batch', 'length']);
  const tokens = bert(ids, present, scope, { ...config, num_hidden_layers: layersRead(config) });
  // The head is tiny, and must learn even while the layers below it run in 8 bits.
  const head = new Scope({ ...scope.network, precision: 'float32' });
  const states = tanh(linear(tokens, head.at('state'), [config.hidden_size, STATE_WIDTH]));
  return {
    states,
    logits: linear(states, head.at('logit'), [STATE_WIDTH, 1]).add(PRIOR),
    grades: head.has('grade.weight') ? linear(tokens, head.at('grade')) : undefined,
  };
}
