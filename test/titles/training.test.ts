import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { sigmoid } from '../../src/core/statistics.ts';
import { judgeDraft } from '../../src/titles/judge.ts';
import { weighKeywords } from '../../src/titles/keywords.ts';
import { openTitleModel, readTitleModel } from '../../src/titles/model.ts';
import { forestLogit } from '../../src/titles/trees.ts';
import { fitForest, Table } from '../../tools/titles/boosting.ts';
import { fitJudge } from '../../tools/titles/fit-judge.ts';
import { trainTitleModel } from '../../tools/titles/train.ts';
import { scratchFolder } from '../support/cli.ts';
import * as show from './episodes.ts';

describe('boosted trees', () => {
  it('recover chances that depend on two features together', () => {
    const random = new Random(1);
    const chance = ({ x, y }) => (x > 0.5 === y > 0.3 ? 0.8 : 0.1);
    const table = new Table();
    for (let row = 0; row < 8000; row++) {
      const features = { x: random.uniform(), y: random.uniform(), noise: random.uniform() };
      table.add(features, Number(random.uniform() < chance(features)));
    }
    const forest = fitForest(table, { trees: 60, depth: 3, learningRate: 0.2, smoothing: 20 });
    for (const [x, y] of [
      [0.2, 0.1],
      [0.2, 0.7],
      [0.8, 0.1],
      [0.8, 0.7],
    ]) {
      expect(Math.abs(sigmoid(forestLogit(forest, { x, y, noise: 0.5 })) - chance({ x, y }))).toBeLessThan(
        0.1,
      );
    }
  });
});

describe('the judge', () => {
  it('learns how often titles like one are publishable, and how often untrue', () => {
    const rows = [...'PPPPPPPPWF'].map((grade) => ({ grade, features: { bias: 1, unsaid: 0 } }));
    rows.push(...[...'PWWWFFFFFF'].map((grade) => ({ grade, features: { bias: 1, unsaid: 3 } })));
    const judged = [rows[0], rows[10]].map(({ features }) =>
      judgeDraft({ text: '', features }, fitJudge(rows)),
    );
    expect(judged).toMatchObject([
      { publishable: expect.closeTo(0.8, 1), untrue: expect.closeTo(0.1, 1) },
      { publishable: expect.closeTo(0.1, 1), untrue: expect.closeTo(0.6, 1) },
    ]);
  });

  it("reads in a network's state what no feature shows, at whatever scale", () => {
    const random = new Random(1);
    const draw = (grade: string) => ({
      text: '',
      grade,
      features: { bias: 1 },
      state: [900 + 300 * random.uniform(), 5 + Number(grade === 'F') + random.uniform() / 2, 0],
    });
    const judge = fitJudge([...'PF'.repeat(40)].map(draw));
    expect(judgeDraft(draw('F'), judge).untrue).toBeGreaterThan(0.9);
    expect(judgeDraft(draw('P'), judge).publishable).toBeGreaterThan(0.9);
  });
});

describe('the title model', () => {
  it("trains to the same file twice, which finds keywords and holds none of one show's own words", async () => {
    const episodes = [];
    for (const [name, last] of [
      ['one', show.cluster],
      ['two', show.bread],
      ['three', show.bread],
    ]) {
      const { transcript, starts } = show.episodeOf([show.intro, show.garden, show.strike, last]);
      const titles = ['Intro', 'Growing tomatoes', 'Rail strike in France', 'Listener questions'];
      const chapters = starts.map((start, index) => ({ start, title: titles[index] }));
      episodes.push({ show: name, transcript, chapters }, { show: name, transcript, chapters });
    }
    const train = async () =>
      JSON.stringify(await trainTitleModel({ episodes, perShow: 1, ...show.tools, onStep() {} }));
    const file = await train();
    expect(await train()).toBe(file);
    expect(file).toMatch(/"France"/);
    expect(file).not.toMatch(/netties|rail strike/i);

    const [keywords] = weighKeywords(
      (await show.read([show.strike])).episode,
      openTitleModel(JSON.parse(file)).keywords,
    );
    expect(keywords.get('strike')).toBeGreaterThan(keywords.get('factory') ?? 0);
  });

  it.each(['{"format":"segue-titles/2"}', '{"format":"segue-titles/1","lex'])(
    'refuses %s',
    async (content) => {
      const path = join(await scratchFolder(), 'titles.json');
      await writeFile(path, content);
      await expect(readTitleModel(path)).rejects.toMatchObject({
        code: 'model',
        message: expect.stringContaining(path),
      });
    },
  );
});
