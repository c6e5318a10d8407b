// Blind grading of titles at Segue's own boundaries. A first run writes a sheet of chapters with their titles
// shuffled and unnamed; once a grader has answered it, a run with --grades counts the answers.
import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Random } from '../src/core/random.ts';
import { groupByShow } from '../src/evaluation/averages.ts';
import { writeFileAtomic } from '../src/files/atomic.ts';
import { findEpisodes } from '../src/files/episodes.ts';
import { Segue } from '../src/pipeline/segue.ts';
import { sentencesByChapter } from '../src/titles/speech.ts';
import type { Bench } from './support/area.ts';
import { printTable } from './support/table.ts';

export const onRequest = true;
export const flags = {
  /** A folder of episodes under `--data`. */
  folder: { type: 'string', default: 'podcasts/dev' },
  /** A regular expression that an episode's path must match, to keep to those that were set aside. */
  match: { type: 'string', default: '' },
  /** Topics to draw, evenly from the shows. */
  sample: { type: 'string', default: '200' },
  'per-episode': { type: 'string', default: '5' },
  seed: { type: 'string', default: '1' },
  /** The `dist/index.js` of another build of Segue, which titles the same chapters. */
  control: { type: 'string' },
  /** The grader's answers: lines such as `17 PW`, with a letter for each of the chapter's titles. */
  grades: { type: 'string' },
  threads: { type: 'string' },
} as const;

interface Item {
  text: string;
  titles: { system: string; title: string; confidence?: number }[];
}

const INSTRUCTIONS = `Read each chapter whole, and give each of its titles one grade.
P, publishable: well-formed, and tells a listener what the chapter is mainly about.
W, weak: not false, but vague, about a side remark, only a name, or wrongly cased or spelt: one would retype it.
F, false: ungrammatical, cut off or misleading, or asserts what the chapter doesn't say or what is only an opinion.
Add ! after the letter of a title that is a whole sentence or a question.
Answer with a line for each chapter: its number, and the letters in the titles' order, such as "17 PW!".`;

async function drawItems({ data, flags: given }: Bench): Promise<Item[]> {
  const options = { threads: Number(given.threads) || undefined };
  const random = new Random(Number(given.seed));
  const build = given.control && (await import(pathToFileURL(resolve(String(given.control))).href));
  const control: Segue | undefined = build ? await build.Segue.load(options) : undefined;
  await using segue = await Segue.load(options);
  const found = await findEpisodes(join(data!, String(given.folder)));
  const inputs = found
    .filter(({ stem }) => new RegExp(String(given.match)).test(stem))
    .flatMap(({ stem, transcript, media }) => ({
      show: dirname(stem),
      path: (transcript ?? media)!,
    }));
  const shows = [...groupByShow(inputs).values()].map((own) => random.shuffled(own));

  const items: Item[] = [];
  for (let turn = 0; items.length < Number(given.sample) && shows.some(({ length }) => length > 0); turn++) {
    const episode = shows[turn % shows.length]!.pop();
    if (!episode) continue;
    const analysis = await segue.analyse(episode.path);
    const { chapters } = await segue.chapters(analysis);
    const at = chapters.map(({ start }) => start);
    const others = (await control?.chapters(analysis, { at }))?.chapters;
    const { sentences } = analysis.transcript;
    const places = sentencesByChapter(sentences, at);
    const topics = [...chapters.keys()].filter((index) => !chapters[index]!.kind);
    for (const index of random.shuffled(topics).slice(0, Number(given['per-episode']))) {
      const { title, titleConfidence: confidence } = chapters[index]!;
      const titles = [
        { system: 'Segue', title, confidence },
        ...(others ? [{ system: 'Control', title: others[index]!.title }] : []),
      ];
      items.push({
        text: places[index]!.map((place) => sentences[place]!.text).join(' '),
        titles: random.shuffled(titles),
      });
    }
  }
  await control?.dispose();
  return items.slice(0, Number(given.sample));
}

function tally(items: readonly Item[], answers: string): void {
  const graded = [...answers.matchAll(/^(\d+) +([PWF! ]+)$/gm)].flatMap(([, number, letters]) =>
    letters!
      .match(/[PWF]!?/g)!
      .map((grade, place) => ({ ...items[Number(number) - 1]!.titles[place]!, grade })),
  );
  const groups = {
    Segue: graded.filter(({ system }) => system === 'Segue'),
    'Segue, confidence 0.5 or more': graded.filter(({ confidence = 0 }) => confidence >= 0.5),
    'Segue, confidence under 0.5': graded.filter(({ confidence = 1 }) => confidence < 0.5),
    Control: graded.filter(({ system }) => system === 'Control'),
  };
  const rows = Object.entries(groups).map(([name, own]) => {
    const share = (mark: string): number =>
      own.filter(({ grade }) => grade.includes(mark)).length / own.length;
    return {
      Titles: name,
      Count: own.length,
      Publishable: share('P'),
      Weak: share('W'),
      False: share('F'),
      Sentences: share('!'),
    };
  });
  printTable(
    'Grades',
    rows.filter(({ Count }) => Count > 0),
  );
}

export async function run(bench: Bench): Promise<void> {
  const [sheet, key] = [join(bench.work, 'sheet.txt'), join(bench.work, 'key.json')];
  if (bench.flags.grades)
    return tally(JSON.parse(await readFile(key, 'utf8')), await readFile(String(bench.flags.grades), 'utf8'));
  if (!bench.data) throw new Error('The title-grades benchmark needs --data.');
  const items = await drawItems(bench);
  const entries = items.map(({ text, titles }, index) =>
    [`## ${index + 1}`, text, ...titles.map(({ title }) => `- ${title}`)].join('\n'),
  );
  await writeFileAtomic(key, JSON.stringify(items));
  await writeFileAtomic(sheet, `${[INSTRUCTIONS, ...entries].join('\n\n')}\n`);
  console.log(`Have ${sheet} graded, then run this again with --grades.`);
}
