import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Graph } from '../../src/nn/graph.ts';
import { Runtime } from '../../src/nn/runtime.ts';
import { type Precision, Scope } from '../../src/nn/scope.ts';
import { Session } from '../../src/nn/session.ts';
import { floats, row } from '../../src/nn/tensor.ts';
import { Batch } from '../../src/speech/whisper/batch.ts';
import { samplesByBlock } from '../../src/speech/whisper/blocks.ts';
import { readConfig, whisperName } from '../../src/speech/whisper/config.ts';
import { encodeAudio } from '../../src/speech/whisper/encoder.ts';
import { hearingGraph, steppingGraph } from '../../src/speech/whisper/graphs.ts';
import { logMel } from '../../src/speech/whisper/spectrogram.ts';
import { decodeAll } from '../support/audio.ts';

// From scripts/reference/whisper.py.
const reference = JSON.parse(readFileSync(join(import.meta.dirname, 'fixtures/whisper-base.json'), 'utf8'));
const samples = await decodeAll(join(import.meta.dirname, 'fixtures/german.flac'));
const runtime = new Runtime();
const config = await readConfig(runtime, whisperName(), {});
const weights = await runtime.weights(whisperName(), {});

function largestError(actual: ArrayLike<number>, { step, values }: { step: number; values: number[] }) {
  return Math.max(...values.map((value, index) => Math.abs(actual[index * step]! - value)));
}

const german = (count: number) => Array(count).fill({ languages: ['de'], isFixed: true });

async function openBatch(precision: Precision, size: number) {
  const hearing = await Session.open(hearingGraph(weights, config, precision).encode(), runtime);
  const stepping = await Session.open<never>(steppingGraph(weights, config, precision).encode(), runtime);
  return new Batch(hearing, stepping, config, size);
}

describe('in float32, Whisper matches PyTorch', () => {
  test('in its spectrogram and encoder', async () => {
    const graph = new Graph();
    const input = graph.input('samples', 'float32');
    graph.output('mel', logMel(input, config.melBands));
    graph.output('states', encodeAudio(input, new Scope({ graph, weights }), config));
    const session = await Session.open(graph.encode(), runtime);
    const padded = new Float32Array(480_000);
    padded.set(samples);

    const { mel, states } = await session.run({ samples: floats(padded) });
    expect([mel.dims, states.dims]).toEqual([
      [1, 80, 3000],
      [1, 1500, 512],
    ]);
    expect(largestError(mel.data, reference.mel)).toBeLessThan(1e-3);
    expect(largestError(states.data, reference.states)).toBeLessThan(1e-3);
  });

  test('in its language, tokens and probabilities', async () => {
    const batch = await openBatch('float32', 1);
    await batch.hear(samples);
    expect((await batch.languages()).de).toBeCloseTo(reference.german, 3);
    const [{ tokens, noSpeech }] = await batch.read(german(1));
    expect(tokens.map(({ id }) => id)).toEqual(reference.tokens);
    const probabilities = tokens.map(({ probability }) => probability);
    expect(largestError(probabilities, { step: 1, values: reference.probabilities })).toBeLessThan(1e-3);
    expect(noSpeech).toBeCloseTo(reference.noSpeech, 3);
  });
});

test('in int8, a window reads the same alone as among others, and nearly as in PyTorch', async () => {
  const batch = await openBatch('int8', 3);
  await batch.hear(samples);
  const [alone] = await batch.read(german(1));
  const shared = alone.tokens.filter(({ id }) => reference.tokens.includes(id));
  expect(shared.length / reference.tokens.length).toBeGreaterThan(0.8);

  // The short windows finish first, so the long one moves to another row.
  for (const window of [samples.subarray(0, 16_000), samples.subarray(0, 40_000), samples])
    await batch.hear(window);
  expect((await batch.read(german(3)))[2]).toEqual(alone);
});

test.each([1500, 750])(
  'each block of %i queries sees its own states, and a sample that stands for all',
  async (queries) => {
    const graph = new Graph();
    for (const [name, value] of Object.entries(samplesByBlock(graph, queries, 1500)))
      graph.output(name, value);
    const { indices, logCounts } = await (await Session.open(graph.encode(), runtime)).run({});
    const [blocks, count] = indices.dims;
    const span = 1500 / blocks;
    expect(count).toBeLessThan(1000);
    expect(logCounts.data.reduce((total, value) => total + Math.exp(value), 0)).toBeCloseTo(1500, 2);
    for (let block = 0; block < blocks; block++) {
      const seen = [...row(indices, block)];
      expect(new Set(seen).size).toBe(count);
      const own = seen.filter((state, at) => Math.floor(state / span) === block && logCounts.data[at] === 0);
      expect(own).toHaveLength(span);
    }
  },
);
