import { SegueError } from '../core/errors.ts';
import type { Warning } from '../core/task.ts';
import type { Marks } from './bare-labels.ts';
import { scoreEpisode, type WindowOptions, WORST_SCORES } from './episode-scores.ts';
import { isFolder } from './labelled-episodes.ts';
import { prepareReference } from './reference.ts';
import {
  type ByMetric,
  pairedTests,
  type RankTest,
  rankTests,
  reportSystem,
  type ScoredEpisode,
  type SystemReport,
} from './report.ts';
import type { PairedTest } from './resampling.ts';
import {
  type LabelOptions,
  readSegmentation,
  readSegmentations,
  type Segmentation,
} from './segmentations.ts';
import { BIN_SECONDS } from './time-bins.ts';
import type { Unit } from './units.ts';

export interface EvaluateOptions extends WindowOptions {
  /** Other systems' predictions, each a file or folder, to test the first against. */
  against?: readonly string[];
  /** Default: sentences when every reference has a transcript beside it, else 6 seconds. */
  unit?: Unit;
  /** Which sentence of a segment has the 1 in lists of 0s and 1s. Default: `starts`, for a list that opens with 1. */
  marks?: Marks;
  /** The encoding of files that are not UTF-8. */
  encoding?: string;
  signal?: AbortSignal;
}

/** What `segue eval --json` prints. */
export interface Evaluation extends SystemReport {
  version: 1;
  unit: Unit;
  /** The other systems. Each test's difference is the first system's score less this one's. */
  against: (SystemReport & { tests: ByMetric<PairedTest> })[];
  /** Present for three or more systems on two or more episodes. */
  friedman?: ByMetric<RankTest>;
  warnings: Warning[];
}

/** Adds a warning about some episodes, unless there are none. */
type Warn = (code: string, episodes: readonly Segmentation[], message: string) => void;

function listNames(episodes: readonly Segmentation[]): string {
  const names = episodes.slice(0, 3).map(({ name }) => name);
  return names.join(', ') + (episodes.length > 3 ? ` and ${episodes.length - 3} more` : '');
}

/** Scores predicted chapters against a reference: two files, or two folders whose episodes pair by path. */
export async function evaluate(
  reference: string,
  predicted: string,
  options: EvaluateOptions = {},
): Promise<Evaluation> {
  const { against = [], signal, encoding, marks } = options;
  const warnings: Warning[] = [];
  const reading: LabelOptions = { signal, encoding, marks, onWarning: (warning) => warnings.push(warning) };
  const warn: Warn = (code, episodes, message) => {
    if (episodes.length > 0) warnings.push({ code, message: `${message}: ${listNames(episodes)}.` });
  };

  const episodes = await readReferences(reference, warn, reading);
  const systems: Map<string, Segmentation>[] = [];
  for (const path of [predicted, ...against])
    systems.push(await readPredictions(path, reference, episodes, warn, reading));
  const unit = chooseUnit(episodes, options.unit, warn);

  const scored = systems.map((): ScoredEpisode[] => []);
  const ofUnknownLength: Segmentation[] = [];
  for (const episode of episodes) {
    signal?.throwIfAborted();
    const predictions = systems.map((system) => system.get(episode.name));
    const needsSentences = [episode, ...predictions].some((labels) => labels?.segments);
    const truth = await prepareReference(episode, unit, { encoding, needsSentences });
    if (truth.guessedLength) ofUnknownLength.push(episode);
    predictions.forEach((prediction, index) => {
      scored[index]!.push({
        episode: episode.name,
        show: episode.show,
        missing: !prediction,
        untimed: truth.untimed,
        untitled: Boolean(episode.labelFile ?? prediction?.labelFile),
        ...(prediction ? scoreEpisode(truth, truth.chaptersOf(prediction), options) : WORST_SCORES),
      });
    });
  }
  warn(
    'unknown-length',
    ofUnknownLength,
    'With no end time or transcript, the scores in units and bins give the last chapter an average length in',
  );

  const [first, ...others] = scored as [ScoredEpisode[], ...ScoredEpisode[][]];
  return {
    version: 1,
    unit,
    ...reportSystem(predicted, first),
    against: others.map((other, index) => ({
      ...reportSystem(against[index]!, other),
      tests: pairedTests(first, other),
    })),
    ...(others.length > 1 && episodes.length > 1 && { friedman: rankTests(scored) }),
    warnings,
  };
}

async function readReferences(path: string, warn: Warn, reading: LabelOptions): Promise<Segmentation[]> {
  const found = (await isFolder(path))
    ? await readSegmentations(path, reading)
    : [await readSegmentation(path, reading)];
  const episodes = found.filter(({ chapters }) => chapters.length > 0);
  if (episodes.length === 0) {
    throw new SegueError(
      'input',
      `${path} holds no chapters to score against; give a chapter file, media with chapters, or a folder of such media or of NAME.chapters.json files.`,
    );
  }
  warn(
    'unlabelled',
    found.filter(({ chapters }) => chapters.length === 0),
    `Episodes with no chapters in ${path} are left out`,
  );
  warn(
    'generated-reference',
    episodes.filter(({ generated }) => generated),
    `The reference, ${path}, has chapters that Segue made and nobody reviewed`,
  );
  return episodes;
}

/** A system's chapters, by the name of their reference episode. */
async function readPredictions(
  path: string,
  reference: string,
  episodes: readonly Segmentation[],
  warn: Warn,
  reading: LabelOptions,
): Promise<Map<string, Segmentation>> {
  const folder = await isFolder(path);
  if (folder !== (await isFolder(reference))) {
    throw new SegueError(
      'usage',
      `Only one of ${reference} and ${path} is a folder; give two files or two folders.`,
    );
  }
  const example = episodes[0]!.name;
  const found = folder
    ? await readSegmentations(path, reading)
    : [{ ...(await readSegmentation(path, reading)), name: example }];
  const made = found.filter(({ chapters }) => chapters.length > 0);
  const byName = new Map(made.map((episode) => [episode.name, episode]));
  const missing = episodes.filter(({ name }) => !byName.has(name));
  if (missing.length === episodes.length) {
    const advice = folder
      ? `lay it out like the reference, as in ${example}.chapters.json`
      : 'give a file that has some';
    throw new SegueError('input', `${path} holds no chapters for ${reference}; ${advice}.`);
  }
  const expected = new Set(episodes.map(({ name }) => name));
  warn(
    'missing-prediction',
    missing,
    `${path} lacks ${missing.length} of ${episodes.length} episodes, which get the worst scores`,
  );
  warn(
    'no-reference',
    made.filter(({ name }) => !expected.has(name)),
    `Episodes in ${path} with no reference are left out`,
  );
  warn(
    'untimed',
    made.filter(({ untimed }) => untimed),
    `Starts in ${path} stand for places in a text, not times, in`,
  );
  return byName;
}

/** One unit serves the whole run, since scores in different units don't average. */
function chooseUnit(episodes: readonly Segmentation[], wanted: Unit | undefined, warn: Warn): Unit {
  const bare = episodes.filter(({ transcript }) => !transcript);
  const untimed = bare.filter(({ segments }) => segments);
  if (untimed.length > 0) {
    if (untimed.length === bare.length && (wanted ?? 'sentences') === 'sentences') return 'sentences';
    const cause = `Only sentences can be counted in ${listNames(untimed)}, for want of times`;
    throw new SegueError('input', `${cause}; put a transcript beside each reference.`);
  }
  if (typeof wanted === 'number') {
    if (wanted >= 0.001 && Number.isFinite(wanted)) return wanted;
    throw new SegueError('usage', `A unit can't be ${wanted} s long; give a length such as 6s.`);
  }
  if (bare.length === 0) return wanted ?? 'sentences';
  if (wanted) {
    throw new SegueError(
      'input',
      `Can't count ${wanted} with no transcript beside ${listNames(bare)}; add one, or give a unit of time such as 6s.`,
    );
  }
  if (bare.length < episodes.length)
    warn(
      'no-transcript',
      bare,
      `The unit is ${BIN_SECONDS} s, not a sentence, for want of a transcript beside`,
    );
  return BIN_SECONDS;
}
