import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decodeAdverts } from '../../src/kinds/adverts.ts';
import { withAdverts } from '../../src/kinds/layout.ts';

const starts = (...times: number[]) => times.map((start, index) => ({ start, confidence: 1 - index / 100 }));
const advert = (start: number, end: number, confidence = 0.9) => ({ start, end, confidence });
const layOut = (...given: Parameters<typeof withAdverts>) => withAdverts(...given).map(({ start }) => start);

describe('adverts among topics', () => {
  it('cut a topic in two', () => {
    expect(layOut(starts(0, 600), [advert(200, 260)], 1000)).toEqual([0, 200, 260, 600]);
  });

  it('take the place of starts within them or beside them', () => {
    expect(layOut(starts(0, 192, 230, 266, 600), [advert(200, 260)], 1000)).toEqual([0, 200, 260, 600]);
  });

  it('leave no sliver at either end, or between two', () => {
    const adverts = [advert(2, 30), advert(33, 60), advert(950, 998)];
    expect(layOut(starts(0, 600), adverts, 1000)).toEqual([0, 60, 600, 950]);
  });

  it('displace the least likely topics, and at most half of them, when the count is set', () => {
    const adverts = [advert(100, 160, 0.85), advert(250, 300, 0.95)];
    expect(layOut(starts(0, 400, 500, 600, 700), adverts, 1000, { keepCount: true })).toEqual([
      0, 250, 300, 400, 500,
    ]);
  });

  it('are never stretched to the shortest length', () => {
    const adverts = [advert(200, 230), advert(700, 790)];
    expect(layOut(starts(0, 400, 650), adverts, 1000, { minLength: 60 })).toEqual([0, 400, 700, 790]);
  });

  it('keep any count and any shortest length that the topics kept', () => {
    const gaps = fc.array(fc.integer({ min: 0, max: 300 }), { minLength: 1, maxLength: 12 });
    const property = fc.property(
      gaps,
      gaps,
      fc.nat(90),
      fc.boolean(),
      (lengths, spaces, minLength, keepCount) => {
        let duration = 0;
        const topics = starts(
          ...lengths.map((length) => {
            duration += length + minLength + 1;
            return duration - length - minLength - 1;
          }),
        );
        let end = 0;
        const adverts = spaces.map((space) => {
          const start = end + space;
          end = start + 10 + (space % 97);
          return advert(start, end);
        });
        const inside = adverts.filter(({ end }) => end <= duration);
        const times = layOut(topics, inside, duration, { keepCount, minLength });
        expect(times[0]).toBe(0);
        if (keepCount) expect(times).toHaveLength(topics.length);
        for (const [index, time] of times.entries()) {
          expect((times[index + 1] ?? duration) - time).toBeGreaterThanOrEqual(Math.max(1, minLength));
        }
      },
    );
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe('decoding', () => {
  /** Sentences of 5 s, with an edge wherever `advert` crosses a half by much. */
  function decode(advert: number[], { pause = 0, jingles = [] } = {}) {
    const jump = (sign: number) =>
      Float32Array.from(advert, (value, index) =>
        sign * (value - (advert[index - 1] ?? 0)) > 0.8 ? 0.7 : 0.01,
      );
    const none = new Float32Array(advert.length);
    const tags = {
      advert: Float32Array.from(advert),
      opens: jump(1),
      resumes: jump(-1),
      intro: none,
      credits: none,
    };
    const sentences = advert.map((_, index) => {
      const start = 5 * index + (index === advert.length - 1 ? pause : 0);
      return { start, end: start + 5, text: '' };
    });
    const transcript = { sentences, duration: 5 * advert.length + pause };
    return decodeAdverts(transcript, tags, jingles).map(({ start, end }) => [start, end]);
  }

  it('bridges a doubtful sentence, and passes over a lone mention', () => {
    expect(decode([0, 0.99, 0, 0, 0, 0, 0.99, 0.99, 0.4, 0.99, 0.99, 0])).toEqual([[30, 55]]);
  });

  it('finds adverts that open and close the episode', () => {
    expect(decode([0.99, 0.99, 0.99, 0, 0, 0, 0.99, 0.99, 0.99])).toEqual([
      [0, 15],
      [30, 45],
    ]);
  });

  it('leaves a song or a jingle after an advert out of it', () => {
    expect(decode([0, 0.99, 0.99, 0.99, 0], { pause: 180 })).toEqual([[5, 20]]);
    expect(decode([0, 0, 0.99, 0.99, 0.99, 0], { pause: 6, jingles: [{ start: 26, end: 31 }] })).toEqual([
      [10, 26],
    ]);
  });

  it('takes a clip that sells for most of its length for a programme, not an advert', () => {
    const selling = Array(12).fill(0.99);
    expect(decode([0, 0, ...selling, 0, 0])).toEqual([]);
    expect(decode([0, 0, ...selling, ...Array(12).fill(0)])).toEqual([[10, 70]]);
  });
});
