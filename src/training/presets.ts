import type { Design } from '../boundaries/model.ts';
import type { Example } from '../core/episode.ts';
import { hardLabels } from '../features/labels.ts';
import type { Value } from '../nn/graph.ts';
import { binaryCrossEntropy, focalLoss } from '../nn/losses.ts';

/** A paper's way of training a segmenter, in place of Segue's own. */
export interface Recipe {
  loss(logits: Value, targets: Value, present: Value): Value;
  labels(example: Example): Float32Array;
  /** The logit that training starts from. The focal loss weighs boundaries up, and would waste epochs on a low one. */
  prior: number;
  /** Adam's learning rate, which stays the same throughout. There is no weight decay. */
  rate: number;
  batch: number;
  /** The most epochs, and how many may pass without a better validation loss. */
  epochs: number;
  patience: number;
}

export interface Preset {
  /** Unless others are named. */
  encoders: readonly string[];
  design: Omit<Design, 'encoders' | 'textModel'>;
  recipe: Recipe;
}

/** Published models, by the name that `segue train --preset` takes. */
export const PRESETS = {
  ghinassi: {
    encoders: ['rob', 'top'],
    design: {
      network: { layers: 2, units: 256, fusion: 'early', dropout: 0.2, marksEnds: true },
      scorers: ['bilstm'],
      decoder: { calibrationScale: 1, threshold: 0.5 },
    },
    recipe: {
      loss: (logits, targets, present) => focalLoss(logits, targets, present, { alpha: 0.9, gamma: 2 }),
      labels: hardLabels,
      prior: 0,
      rate: 1e-3,
      batch: 10,
      epochs: 1000,
      patience: 50,
    },
  },
  berlage: {
    encoders: ['txt', 'sec'],
    // The paper gives no sizes, and searches for them: see search.ts.
    design: {
      unit: 'word',
      network: { layers: 1, units: 32, fusion: 'early', dropout: 0.3, bottleneck: 32 },
      scorers: ['bilstm'],
      decoder: { calibrationScale: 1.3 },
    },
    recipe: {
      loss: binaryCrossEntropy,
      labels: hardLabels,
      prior: -4,
      rate: 1e-2,
      batch: 8,
      epochs: 30,
      patience: 5,
    },
  },
} satisfies Record<string, Preset>;
