import { describe, expect, it } from 'vitest';
import { meanLoss } from '../../src/nn/fit.ts';
import { readSafetensors } from '../../src/nn/safetensors.ts';
import { titleLoss, toBatch } from '../../src/training/titles/adapters.ts';

const { weights, metadata } = await readSafetensors(`${import.meta.dirname}/fixtures/t5.safetensors`);
const config = JSON.parse(metadata.config);
const examples = JSON.parse(metadata.examples);
const hardware = { threads: 1, device: 'cpu' } as const;

describe('T5', () => {
  it('has the smoothed loss that Transformers has, on a padded batch', async () => {
    const loss = await meanLoss(titleLoss(config, 0.1), weights, [toBatch(examples)], hardware);
    expect(loss).toBeCloseTo(weights.get('loss').data[0], 4);
  });
});
