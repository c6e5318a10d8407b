// npm run bench -- llm --data DIR [--folder podcasts/dev] [--episodes N] (--url URL --model NAME | --replies DIR | --guess)
// With --replies, a loopback server leaves each request in DIR as ID.request.txt, and answers it with ID.reply.txt.
// So a model with no API can answer, blind: run it, write the replies, and run it again.
// With --guess, the loopback server is the worst model that is hard to catch: it writes well, and chooses at random.
// It leaves each episode's chapters in the work folder, with a sheet of topics for someone else to grade.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { writeChapters } from '../src/chapters/files.ts';
import { Random } from '../src/core/random.ts';
import type { Warning } from '../src/core/task.ts';
import { meanOverShows } from '../src/evaluation/averages.ts';
import { boundaryF1 } from '../src/evaluation/boundaries.ts';
import { writeFileAtomic } from '../src/files/atomic.ts';
import { digest } from '../src/files/digest.ts';
import { speechIn } from '../src/llm/excerpts.ts';
import { openCorpus } from '../tools/outline/corpus.ts';
import type { Area, Bench } from './support/area.ts';
import { printTable } from './support/table.ts';

export const onRequest = true;

export const flags: Area['flags'] = {
  folder: { type: 'string', default: 'podcasts/dev' },
  episodes: { type: 'string', default: '3' },
  url: { type: 'string' },
  model: { type: 'string', default: 'replayed' },
  replies: { type: 'string' },
  guess: { type: 'boolean' },
};

/** Topics of each episode that go on the grading sheet. */
const GRADED = 3;

/** The share of the excerpts that makers would choose. */
const GUESSED = 0.28;

/** Gives the reply to a request's text. */
type Model = (request: string) => Promise<string>;

function replayer(folder: string): Model {
  return async (request) => {
    const stem = join(folder, digest([request]).slice(0, 8));
    await writeFileAtomic(`${stem}.request.txt`, `${request}\n`);
    return readFile(`${stem}.reply.txt`, 'utf8').catch(() => {
      console.error(`${stem}.request.txt has no reply.`);
      // Any reply that parses lets an episode go on to its next part, so one run collects all of them.
      return JSON.stringify({ chapters: [{ number: 1 }] });
    });
  };
}

/** Its titles and summaries quote their excerpts, so they always fit. */
function guesser(): Model {
  const random = new Random(1);
  return async (request) => {
    const chapters = [...request.matchAll(/^\[(\d+)\] \S+ (.*▶ )?(.*)/gm)]
      .filter(([, number, before]) => !before || number === '1' || random.uniform() < GUESSED)
      .map(([, number, , words]) => ({
        number,
        title: words!.split(' ').slice(0, 7).join(' '),
        summary: words!.slice(0, 280),
      }));
    return JSON.stringify({ chapters });
  };
}

async function listen(model: Model): Promise<Server> {
  const server = createServer(async (request, response) => {
    const { messages } = (await json(request)) as { messages: { content: string }[] };
    const content = await model(messages.map((message) => message.content).join('\n\n'));
    response.end(JSON.stringify({ choices: [{ message: { content } }] }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

export async function run({ data, work, flags }: Bench): Promise<void> {
  if (!data || !(flags.url ?? flags.replies ?? flags.guess))
    throw new Error('Give --data DIR, and --url URL, --replies DIR or --guess.');
  const { chapterer, episodes } = await openCorpus(resolve(data, `${flags.folder}`), Number(flags.episodes));
  const server = flags.url ? undefined : await listen(flags.guess ? guesser() : replayer(`${flags.replies}`));
  const url = server ? `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1` : `${flags.url}`;
  // A new name keeps the cache from answering in place of the folder.
  const llm = { url, model: server ? crypto.randomUUID() : `${flags.model}` };

  const results: { show: string; truth: number[]; starts: number[][]; warned: boolean }[] = [];
  const [sheet, random] = [[] as string[], new Random(1)];
  for (const { name, show, episode, scored, reference } of episodes) {
    const warnings: Warning[] = [];
    const own = await chapterer.draft(episode, scored, {}, {});
    const chosen = await chapterer.draft(
      episode,
      scored,
      { llm },
      { onWarning: (warning) => warnings.push(warning) },
    );
    for (const { message } of warnings) console.error(`${name}: ${message}`);
    const chapters = chosen.map((chapter) => ({ title: '', ...chapter }));
    await writeChapters(join(work, `${name}.chapters.json`), { chapters }, { force: true });
    const topics = random.shuffled(chosen.filter(({ title, kind }) => title && !kind)).slice(0, GRADED);
    for (const [index, text] of speechIn(episode.transcript, topics).entries())
      sheet.push(`## ${sheet.length + 1}\n\n${text}\n\nTitle: ${topics[index]!.title}\n`);
    const [truth, ...starts] = [reference, own, chosen].map((list) => list.map(({ start }) => start));
    results.push({ show, truth: truth!, starts, warned: warnings.length > 0 });
  }
  server?.close();
  await writeFileAtomic(join(work, 'sheet.md'), sheet.join('\n'));
  await chapterer.dispose();

  const rows = [];
  for (const [system, Starts] of ["Segue's own", 'With the language model'].entries()) {
    const overShows = (measure: (truth: number[], starts: number[]) => number): number =>
      meanOverShows(
        results.map(({ show, truth, starts }) => ({ show, score: measure(truth, starts[system]!) })),
      );
    const f1 = [5, 15, 30].map((tolerance) => [
      `F1@${tolerance}`,
      overShows((truth, starts) => boundaryF1(truth, starts, tolerance)),
    ]);
    const count = overShows((truth, starts) => starts.length / truth.length);
    rows.push({ Starts, ...Object.fromEntries(f1), "Times the makers' count": count });
  }
  printTable(
    `${episodes.length} episodes, ${results.filter(({ warned }) => warned).length} with a warning`,
    rows,
  );
  console.error(`The chapters are in ${work}`);
}
