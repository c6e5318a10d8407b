// npm run bench -- accuracy --data DIR [--folder podcasts/dev] [--episodes N] [--model PATH] [--baselines | --tune]
import { rm } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { readChapters, writeChapters } from '../src/chapters/files.ts';
import { groupByShow } from '../src/evaluation/averages.ts';
import { evenStarts, lexicalTiling } from '../src/evaluation/baselines.ts';
import { type Evaluation, evaluate } from '../src/evaluation/evaluate.ts';
import { type LabelledEpisode, readLabelledFolder } from '../src/evaluation/labelled-episodes.ts';
import type { Summary } from '../src/evaluation/report.ts';
import { formatScore } from '../src/evaluation/report-text.ts';
import { BIN_SECONDS } from '../src/evaluation/time-bins.ts';
import { type Marked, printCalibration } from './accuracy/calibration.ts';
import { chapterFile, type Outputs, runBaseline, runSegue } from './accuracy/systems.ts';
import { tuneTiling } from './accuracy/tune-tiling.ts';
import type { Area, Bench } from './support/area.ts';
import { printTable, type Row } from './support/table.ts';

export const onRequest = true;

export const flags: Area['flags'] = {
  /** The labelled shows, under `--data`. */
  folder: { type: 'string' },
  /** Only the first so many episodes of each show. */
  episodes: { type: 'string' },
  model: { type: 'string' },
  /** Leave Segue out. */
  baselines: { type: 'boolean' },
  /** Search lexical tiling's settings instead. */
  tune: { type: 'boolean' },
};

async function chooseEpisodes({ data, flags }: Bench): Promise<LabelledEpisode[]> {
  if (!data) throw new Error('Name the folder that holds the labelled shows with --data.');
  const folder = resolve(data, String(flags.folder ?? (flags.tune ? 'podcasts/train' : 'podcasts/dev')));
  const labelled = (await readLabelledFolder(folder)).filter(
    (episode) => episode.transcript && episode.chapters.length,
  );
  if (labelled.length === 0) throw new Error(`${folder} holds no transcripts with chapters beside them.`);
  return [...groupByShow(labelled)].flatMap(([show, episodes]) =>
    episodes
      .slice(0, Number(flags.episodes ?? episodes.length))
      // The copies need a folder for the show even when `--folder` is that show.
      .map((episode) => ({ ...episode, name: `${show}/${basename(episode.name)}` })),
  );
}

function scoreCells(placed: Summary, titled: Summary): Row {
  return {
    'F1@5': formatScore(placed, 'f1At5'),
    'F1@15': formatScore(placed, 'f1At15'),
    'F1@30': formatScore(placed, 'f1At30'),
    'Count within 2×': `${Math.round(placed.countWithinTwofold * 100)}%`,
    'Title ROUGE-L': formatScore(titled, 'titleRougeL'),
  };
}

export async function run(bench: Bench): Promise<void> {
  const { work, flags } = bench;
  const episodes = await chooseEpisodes(bench);
  if (flags.tune) return tuneTiling(episodes);

  const results = join(work, 'results');
  await rm(results, { recursive: true, force: true });
  const segueFlags = flags.model ? ['--model', resolve(String(flags.model))] : [];
  const systems: Record<string, (outputs: Outputs) => Promise<void>> = {
    ...(!flags.baselines && { Segue: (outputs) => runSegue(episodes, outputs, segueFlags) }),
    'Lexical tiling': (outputs) => runBaseline(episodes, outputs, lexicalTiling),
    'Every five minutes': (outputs) => runBaseline(episodes, outputs, ({ duration }) => evenStarts(duration)),
  };
  const outputsOf = (system: string): Outputs => {
    const folder = join(results, system.toLowerCase().replaceAll(' ', '-'));
    return { placed: join(folder, 'placed'), titled: join(folder, 'titled') };
  };
  for (const [system, write] of Object.entries(systems)) await write(outputsOf(system));

  // Only the chosen episodes are the reference, and it appears only after every system has finished.
  const reference = join(results, 'reference');
  for (const episode of episodes) await writeChapters(chapterFile(reference, episode), episode);
  const score = async (folder: string): Promise<Evaluation> => {
    const evaluation = await evaluate(reference, folder, { unit: BIN_SECONDS });
    const missing = evaluation.warnings.find(({ code }) => code === 'missing-prediction');
    if (missing) {
      console.log(`${missing.message}\n`);
      process.exitCode = 1;
    }
    return evaluation;
  };
  const scored: { system: string; placed: Evaluation; titled: Evaluation }[] = [];
  for (const system of Object.keys(systems)) {
    const { placed, titled } = outputsOf(system);
    scored.push({ system, placed: await score(placed), titled: await score(titled) });
  }

  const { placed, titled, system } = scored[0]!;
  printTable(
    `Mean over shows, ${episodes.length} episodes`,
    scored.map((each) => ({ System: each.system, ...scoreCells(each.placed.overall, each.titled.overall) })),
  );
  printTable(
    `${system}, by show`,
    placed.shows.map((show, index) => ({
      Show: show.show,
      Episodes: show.episodes,
      ...scoreCells(show, titled.shows[index]!),
      ...Object.fromEntries(
        scored
          .slice(1)
          .map((other) => [`${other.system}, F1@15`, other.placed.shows[index]!.f1At15.toFixed(3)]),
      ),
    })),
  );
  if (!flags.baselines) {
    const marked: Marked[] = [];
    for (const episode of episodes) {
      const made = await readChapters(chapterFile(outputsOf('Segue').placed, episode)).catch(() => undefined);
      const marks = (made?.chapters ?? []).map(({ start, confidence = 1 }) => ({ start, confidence }));
      marked.push({ boundaries: episode.chapters.map(({ start }) => start), marks });
    }
    printCalibration(marked);
  }
  console.log("Brackets hold 95% bootstrap intervals. A baseline's title is the chapter's first six words.");
  console.error(`The chapters are in ${results}`);
}
