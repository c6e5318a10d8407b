import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Span } from '../../src/core/time.ts';
import { findUtterances } from '../../src/speech/utterances.ts';
import { packWindows, samplesOf } from '../../src/speech/windows.ts';

const RATE = 16_000;

/** A recording in blocks of 4 s, each sample holding the number of its block. */
async function* recording(spans: Span[], length: number, position = { time: 0 }) {
  for (let time = 0; time < length; time += 4) {
    const duration = time + 4;
    position.time = duration;
    yield {
      samples: new Float32Array(4 * RATE).fill(time / 4),
      probabilities: new Float32Array(),
      duration,
      spans: spans.filter(({ end }) => end <= duration),
      ongoing: spans.find(({ start, end }) => start < duration && end > duration)?.start,
    };
  }
}

function spansOf(pieces: [pause: number, speech: number][]) {
  let end = 0;
  return pieces.map(([pause, speech]) => {
    const start = end + pause;
    end = start + speech;
    return { start, end };
  });
}

async function windowsOf(spans: Span[]) {
  const windows = [];
  for await (const window of packWindows(findUtterances(recording(spans, spans.at(-1)!.end))))
    windows.push(window);
  return windows;
}

test('windows hold all the speech once, with its own samples, in 30 s at most', async () => {
  const piece = fc.tuple(fc.constantFrom(0, 0.125, 0.5, 3, 70), fc.constantFrom(0.125, 2, 7.5, 21, 75));
  const property = fc.asyncProperty(fc.array(piece, { minLength: 1, maxLength: 6 }), async (pieces) => {
    const windows = await windowsOf(spansOf(pieces));
    for (const window of windows) expect(samplesOf(window).length).toBeLessThanOrEqual(30 * RATE);
    let [speech, passed] = [0, 0];
    for (const { start, end, from, samples } of windows.flat()) {
      const first = Math.round(from * RATE);
      expect(first).toBeGreaterThanOrEqual(passed);
      passed = first + samples.length;
      expect(from).toBeLessThanOrEqual(start);
      expect(passed).toBeGreaterThanOrEqual(Math.round(end * RATE));
      expect([samples[0], samples.at(-1)]).toEqual(
        [first, passed - 1].map((at) => Math.floor(at / RATE / 4)),
      );
      speech += end - start;
    }
    expect(speech).toBeCloseTo(pieces.reduce((total, [, seconds]) => total + seconds, 0));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('long pauses take no room', async () => {
  expect(
    await windowsOf(
      spansOf([
        [40, 5],
        [90, 5],
        [20, 5],
      ]),
    ),
  ).toHaveLength(1);
});

test('a window ends at a long pause before a later short one', async () => {
  const spans = spansOf([
    [0, 6],
    [0.2, 6],
    [0.2, 6],
    [0.2, 6],
    [1, 2],
    [0.2, 6],
  ]);
  expect((await windowsOf(spans)).map((window) => window.length)).toEqual([4, 2]);
});

test('speech that never pauses is passed on as it comes', async () => {
  const position = { time: 0 };
  for await (const { start } of findUtterances(recording([{ start: 0, end: 300 }], 300, position))) {
    expect(position.time - start).toBeLessThan(70);
  }
});
