import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { decodeAudio } from '../../../src/audio/decode.ts';
import { Encoders } from '../../../src/features/encoders.ts';
import { ResultCache } from '../../../src/files/result-cache.ts';
import { Runtime } from '../../../src/nn/runtime.ts';
import { Session } from '../../../src/nn/session.ts';
import { floats, row } from '../../../src/nn/tensor.ts';
import { audioGraph } from '../../../src/papers/encoders/listening.ts';
import { melSpectrogram, openL3, openl3 } from '../../../src/papers/encoders/openl3.ts';
import { cutSpans, poolSentences } from '../../../src/papers/encoders/pooling.ts';
import { filterbank, xVector, xvec } from '../../../src/papers/encoders/xvec.ts';
import { readEncoderWeights } from '../../../src/training/encoder-weights.ts';
import { root, scratchFolder } from '../../support/cli.ts';

const FIXTURES = process.env.SEGUE_AUDIO_FIXTURES ?? join(root, 'test/papers/encoders/fixtures');
const audio = join(root, 'examples/show.mp3');
const runtime = new Runtime({ threads: 1 });

function weightsFile(name: string) {
  const path = join(scratchFolder(), `${name}.pt`);
  writeFileSync(path, gunzipSync(readFileSync(join(FIXTURES, `${name}.pt.gz`))));
  return path;
}

/** The same second as in scripts/reference/audio_encoders.py. */
function sound(rate: number) {
  return Float32Array.from({ length: rate }, (_, index) => {
    const time = index / rate;
    const wave = 0.5 * time * Math.sin(0.45 * Math.PI * rate * time ** 2) + 0.1 * Math.sin(1400 * time);
    return time < 0.1 ? 0 : wave + 0.003 * Math.sin(index ** 2);
  });
}

function episode(...spans: [number, number][]) {
  return {
    audio,
    transcript: { duration: 276, sentences: spans.map(([start, end]) => ({ start, end, text: '' })) },
  };
}

const largestGap = (found: ArrayLike<number>, expected: number[]) =>
  Math.max(...expected.map((value, index) => Math.abs(value - found[index])));

describe.each([
  {
    name: 'xvec',
    encoder: xvec,
    rate: 16_000,
    network: xVector,
    frontEnd: (samples) => filterbank(samples, 24),
  },
  { name: 'openl3', encoder: openl3, rate: 48_000, network: openL3, frontEnd: melSpectrogram },
])('$name', ({ name, encoder, rate, network, frontEnd }) => {
  const expected = JSON.parse(readFileSync(join(FIXTURES, `${name}.json`), 'utf8'));

  async function run(part: typeof network) {
    const weights = await encoder.read!(weightsFile(name), runtime, {});
    const session = await Session.open(audioGraph(part, { weights: weights! }).encode(), runtime);
    return (await session.run({ samples: floats(sound(rate)) }).finally(() => session.dispose())).embeddings
      .data;
  }

  test("has the reference package's front end, within 0.05 dB", async () => {
    const levels = (await run(frontEnd)).filter((_, index) => index % 40 === 0);
    expect(levels).toHaveLength(expected.everyFortieth.length);
    expect(largestGap(levels, expected.everyFortieth)).toBeLessThan(0.05);
  });

  test("gives the reference package's embedding on the same weights", async () => {
    const embedding = await run(network);
    expect(embedding).toHaveLength(expected.embedding.length);
    expect(largestGap(embedding, expected.embedding)).toBeLessThan(1e-3);
  });

  test('describes sentences of any length', async () => {
    const weights = await readEncoderWeights([name], { [name]: weightsFile(name) }, runtime, {});
    const encoders = new Encoders(runtime, new ResultCache(), '', weights);
    const features = await encoders.encode(name, episode([5, 5], [6, 6.01], [7, 10]), {});
    await encoders.dispose();
    expect(features.dims).toEqual([3, 2 * expected.embedding.length]);
    expect(features.data.every(Number.isFinite)).toBe(true);
    expect(row(features, 2).at(-1)).toBeGreaterThan(0);
  });

  test('refuses other files', async () => {
    const read = (path: string) => encoder.read!(path, runtime, {});
    await expect(read(weightsFile(name === 'xvec' ? 'openl3' : 'xvec'))).rejects.toThrow(
      'holds another network',
    );
    await expect(read(audio)).rejects.toThrow('is not a file of PyTorch weights');
    const cut = weightsFile(name);
    writeFileSync(cut, readFileSync(cut).subarray(0, -2000));
    await expect(read(cut)).rejects.toThrow('is not a file of PyTorch weights');
  });
});

describe('pooling', () => {
  test('cuts spans that overlap, cross blocks, or pass the end', async () => {
    const blocks = [];
    for await (const block of decodeAudio(audio))
      blocks.push(new Uint8Array(block.buffer, block.byteOffset, block.byteLength));
    const all = new Float32Array(Uint8Array.from(Buffer.concat(blocks)).buffer);
    const spans = episode([1, 14], [2, 3], [3.5, 4.5], [100, 100], [270, 290]).transcript.sentences;
    const matches = [];
    for await (const [{ start, end }, samples] of cutSpans(audio, spans, 16_000, {})) {
      const same = samples.every((sample, index) => sample === (all[start * 16_000 + index] ?? 0));
      matches.push(same && samples.length === (end - start) * 16_000);
    }
    expect(matches).toEqual(spans.map(() => true));
  });

  test("gives the mean and deviation of all of a sentence's sub-embeddings", async () => {
    // The pieces come in order of time: [0, 2], [1, 2], [2, 4].
    const answers = [[1001, 1003], [7], [1005, 1007]];
    const embed = async () => floats(answers[0], [answers.shift()!.length, 1]);
    const pooled = await poolSentences(
      episode([0, 4], [1, 2]),
      { sampleRate: 16_000, longest: 3, embed },
      {},
    );
    expect(largestGap(pooled.data, [1004, Math.sqrt(5), 7, 0])).toBeLessThan(1e-5);
  });
});
