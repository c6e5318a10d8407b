import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withFraction } from '../../src/core/progress.ts';

function fractionsOf(reports) {
  const fractions = [];
  reports.forEach(withFraction(({ fraction }) => fractions.push(fraction)));
  return fractions;
}

test('the fraction stays within 0 and 1 and never goes back, whatever is reported', () => {
  const report = fc.record({
    stage: fc.constantFrom('download', 'listen', 'transcribe', 'embed', 'title'),
    subject: fc.constantFrom(undefined, 'sentences', 'passages'),
    done: fc.nat(12),
    total: fc.option(fc.nat(10), { nil: undefined }),
  });
  fc.assert(
    fc.property(fc.array(report, { maxLength: 60, size: 'max' }), (reports) => {
      const fractions = [0, ...fractionsOf(reports), 1];
      expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    }),
    { seed: 1 },
  );
});

test('each pass moves it on, and it nears the end with or without recognition', () => {
  const pass = (stage, subject) => [1, 2].map((done) => ({ stage, subject, done, total: 2 }));
  const text = [...pass('embed', 'sentences'), ...pass('embed', 'passages'), ...pass('title')];
  for (const reports of [text, [...pass('transcribe'), ...text]]) {
    const fractions = fractionsOf(reports);
    expect(new Set(fractions).size).toBe(reports.length);
    expect(fractions.at(-1)).toBeGreaterThan(0.95);
  }
});
