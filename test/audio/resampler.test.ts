import { expect, test } from 'vitest';
import { Resampler } from '../../src/audio/decoding/resampler.ts';

const tone = (rate: number) =>
  Float32Array.from({ length: rate }, (_, at) => Math.sin((2 * Math.PI * 300 * at) / rate));

test.each([8000, 44_100, 44_101, 48_000])('a tone at %i Hz stays in time, however it is cut up', (rate) => {
  const resampler = new Resampler(rate, 16_000);
  const samples = tone(rate);
  const pieces = [0, 0, 3, 1000, 1001, 7000].map((start, index, starts) =>
    resampler.push(samples.subarray(start, starts[index + 1])),
  );
  const output = [...pieces, resampler.flush()].flatMap((piece) => [...piece]);
  expect(output).toHaveLength(16_000);
  const errors = tone(16_000).map((value, at) => Math.abs(value - output[at]));
  expect(Math.max(...errors.subarray(20, -20))).toBeLessThan(0.005);
});
