import { afterAll, describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { readChapters, Segue } from '../../src/index.ts';
import { floats } from '../../src/nn/tensor.ts';
import { Lattice } from '../../src/outline/lattice.ts';
import { withItems } from '../../src/outline/merge.ts';
import { example } from '../support/audio.ts';

const segue = await Segue.load();
afterAll(() => segue.dispose());
const analysis = await segue.analyse(example('vtt'));
const reference = (await readChapters(example('reference.json'))).chapters;
const [, bread, moons, tire, bees, interest] = reference.map(({ title }) => title);
const truth = reference.map(({ start }) => Math.round(start));

async function place(outline, options = {}) {
  const { chapters, warnings } = await segue.chapters(analysis, { outline, ...options });
  return {
    chapters,
    warnings,
    starts: chapters.map(({ start }) => Math.round(start)),
    titles: chapters.map(({ title }) => title),
  };
}

describe("an outline's items", () => {
  it('keep their words and links, and the intro that they leave out gets a chapter', async () => {
    const { chapters, starts, titles, warnings } = await place(
      `1. ${bread}\n2. [${moons}](https://example.com/io)\n3. ${tire}\n4. ${bees}\n5. ${interest}`,
    );
    expect([starts, titles.slice(1), warnings]).toEqual([truth, [bread, moons, tire, bees, interest], []]);
    expect(chapters[2].url).toBe('https://example.com/io');
    expect(chapters.every(({ confidence }) => confidence > 0.5 && confidence <= 1)).toBe(true);
  });

  it.each([
    [
      'in words that nobody says',
      ['Home baking', 'Outer space', 'Cycling repairs', 'Insect communication', 'Personal finance'],
    ],
    ['as slugs', ['SOURDOUGH STARTER', 'JUPITER MOONS', 'BIKE FLAT', 'BEE DANCE', 'SAVINGS INTEREST']],
  ])('are found %s', async (_, outline) => {
    const { starts, titles } = await place(outline.join('\n'));
    expect([starts, titles.slice(1)]).toEqual([truth, outline]);
  });

  it('are found by their descriptions', async () => {
    const outline = [moons, bees].map((description, index) => ({
      title: `Pick ${'AB'[index]}`,
      description,
    }));
    const { starts, titles } = await place(outline);
    expect(outline.map(({ title }) => starts[titles.indexOf(title)])).toEqual([truth[2], truth[4]]);
  });

  it('are left out and named if they were never discussed', async () => {
    const { starts, titles, warnings } = await place(
      [bread, moons, 'The rail strike in France', tire, bees, interest].join('\n'),
    );
    expect([starts, titles.slice(1)]).toEqual([truth, [bread, moons, tire, bees, interest]]);
    expect(warnings).toEqual([
      {
        code: 'outline-item-missing',
        message: expect.stringMatching(/1 of .* 6 .*"The rail strike in France"/),
      },
    ]);
  });

  it('lend no title to the topic that took their place', async () => {
    const { starts, titles, warnings } = await place(
      [bread, moons, tire, 'Kabuki costumes', interest].join('\n'),
    );
    expect([starts, titles[4]]).toEqual([truth, expect.stringMatching(/bee|dance/i)]);
    expect(warnings[0].message).toMatch(/1 of .* 5 .*"Kabuki costumes"/);
  });

  it('are found where they swapped places', async () => {
    const { starts, titles } = await place([bread, bees, tire, moons, interest].join('\n'));
    expect([starts, titles.slice(1)]).toEqual([truth, [bread, moons, tire, bees, interest]]);
  });

  it("leave a long stretch that they don't cover to Segue", async () => {
    const { starts, titles } = await place([bread, moons, interest].join('\n'));
    expect([starts.slice(0, 4), titles[3]]).toEqual([
      truth.slice(0, 4),
      expect.stringMatching(/tire|bicycle|flat|bee/i),
    ]);
  });

  it.each([
    'The rail strike in France\nVaccines for malaria\nThe Wimbledon final',
    'Mortgage rates in Peru\nKabuki costumes\nOffside in football',
    'Intro\nThe fall of Constantinople\nOur favourite horror films',
  ])("give way to Segue's own chapters if they are another episode's: %j", async (outline) => {
    const { chapters, warnings } = await place(outline);
    expect(chapters).toEqual((await segue.chapters(analysis)).chapters);
    expect(warnings[0].message).toMatch(/3 of .* 3 .*this episode's outline/);
  });

  it('keep to the least length', async () => {
    const { chapters, warnings } = await place([bread, moons, tire, bees, interest].join('\n'), {
      minLength: 70,
    });
    expect(Math.min(...chapters.map(({ start, end }) => end - start))).toBeGreaterThanOrEqual(70);
    expect(warnings[0].message).toMatch(/room for 70 s/);
  });

  it.each([0, 1])('do no harm to an episode of %i sentences', async (length) => {
    const transcript = { sentences: analysis.transcript.sentences.slice(0, length), duration: 5 * length };
    const { chapters } = await segue.chapters(transcript, { outline: `${bread}\n${moons}` });
    expect(chapters).toMatchObject([{ start: 0 }]);
  });

  it.each([
    { outline: [] },
    { outline: [{ title: ' ' }] },
    { outline: ['Bees'] },
    { outline: 'Bees', count: 3 },
  ])('are refused as %j', async (options) => {
    await expect(segue.chapters(analysis, options)).rejects.toMatchObject({ code: 'usage' });
  });
});

describe('beside an advert, an item', () => {
  const sentences = [0, 100, 160].map((start) => ({ start, end: start + 10, text: 'Words.' }));
  const segments = [
    { start: 0, end: 100 },
    { start: 100, end: 160, kind: 'advert' },
    { start: 160, end: 300 },
  ];
  const merge = (starts, ...cosines) =>
    withItems(
      segments,
      starts.map((start, item) => ({ start, item, confidence: 1 })),
      { sentences, cosines: [[1, 0, 0], ...cosines].map((row) => Float32Array.from(row)) },
    ).map(({ start, item }) => `${start}: ${item}`);

  it('starts after it', () =>
    expect(merge([0, 95], [0, 0.1, 0.6])).toEqual(['0: 0', '100: undefined', '160: 1']));
  it('names it, if it is about it', () =>
    expect(merge([0, 105], [0, 0.6, 0.1])).toEqual(['0: 0', '100: 1', '160: undefined']));
  it('shares it with another', () =>
    expect(merge([0, 100, 130, 160], [0, 1, 0], [0, 1, 0], [0, 0, 1])).toEqual([
      '0: 0',
      '100: 1',
      '130: 2',
      '160: 3',
    ]));
});

it("the lattice's sums are those of all paths, counted one by one", () => {
  const times = [0, 20, 50, 60, 100, 130];
  const [lattice, random] = [new Lattice(times, 2), new Random(1)];
  const outputs = () => floats(Array.from({ length: 10 }, () => 2 * random.uniform() - 1));
  const items = [lattice.potentials(outputs()), lattice.potentials(outputs(), [40])];
  const gap = lattice.gapPotentials(outputs());
  const starts = [...items, gap].map(() => times.map(() => 0));
  const onward = (from, next, before): number => {
    if (from === 5) return before;
    let total = next < 2 ? onward(from, next + 1, before) : 0;
    for (const [index, { start, body, length }] of [...items, gap].entries()) {
      for (let end = from + 1; (index === next || index === 2) && end <= 5; end++) {
        const weight = body
          .slice(from, end)
          .reduce((all, step) => all * step, start[from] * length[times[end] - times[from]]);
        const paths = onward(end, index < 2 ? index + 1 : next, before * weight);
        starts[index][from] += paths;
        total += paths;
      }
    }
    return total;
  };
  const total = onward(0, 0, 1);
  expect(lattice.logPartition(items, gap)).toBeCloseTo(Math.log(total), 8);
  expect(lattice.marginals(items, gap).map((marginals) => [...marginals.starts])).toEqual(
    starts.map((row) => row.map((weight) => expect.closeTo(weight / total, 8))),
  );
});
