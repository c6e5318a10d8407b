import type { ChapterKind } from '../../src/core/chapter.ts';
import { Random } from '../../src/core/random.ts';
import { dot } from '../../src/nn/tensor.ts';
import type { Episode } from '../../src/titles/episode.ts';
import { couldBe, describeKind, type KindModels, type Probe } from '../../src/titles/kinds.ts';
import { sigmoid } from '../../src/titles/trees.ts';
import { fitForest, Table } from './boosting.ts';
import type { Example } from './corpus.ts';
import { kindOfTitle } from './labels.ts';

const BOOSTING = { trees: 80, depth: 3, learningRate: 0.15, smoothing: 3 };
const PROBE = { steps: 40_000, learningRate: 0.3, decay: 2e-4 };
/** Shorter sentences, such as "Yeah.", sound like no kind. */
const FEWEST_TOKENS = 5;
/** Few makers mark their credits, but every episode ends with its farewell. */
const FAREWELL_SECONDS = 30;

/** The sentences of one show that are of a kind, and those that are not. */
interface Sounds {
  show: string;
  within: Float32Array[];
  outside: Float32Array[];
}

function soundsByShow(kind: ChapterKind, examples: readonly Example[]): Sounds[] {
  const shows = new Map<string, Sounds>();
  for (const { show, episode, titles } of examples) {
    const sounds = shows.get(show) ?? { show, within: [], outside: [] };
    shows.set(show, sounds);
    episode.passages.forEach(({ lines, end }, index) => {
      const marked = kindOfTitle(titles[index]!) === kind && couldBe(kind, episode, index);
      for (const { tokens, sentence, vector } of lines) {
        const bidsFarewell = index === titles.length - 1 && sentence.start > end - FAREWELL_SECONDS;
        const within = kind === 'credits' ? bidsFarewell : marked;
        if (tokens.length >= FEWEST_TOKENS) (within ? sounds.within : sounds.outside).push(vector);
      }
    });
  }
  return [...shows.values()];
}

/** Draws from every show alike, so that one show's regular sponsors don't stand for all adverts. */
function fitProbe(shows: readonly Sounds[], width: number): Probe {
  const random = new Random(1);
  const pick = <Item>(items: readonly Item[]): Item => items[random.below(items.length)]!;
  const pools = [
    shows.map(({ outside }) => outside).filter(({ length }) => length > 0),
    shows.map(({ within }) => within).filter(({ length }) => length >= 30),
  ];
  const weights = new Float32Array(width);
  let bias = 0;
  for (let step = 0; step < PROBE.steps && pools.every(({ length }) => length > 0); step++) {
    const target = step % 2;
    const vector = pick(pick(pools[target]!));
    const rate = PROBE.learningRate * (1 - step / PROBE.steps);
    const error = target - sigmoid(dot(vector, weights) + bias);
    for (let index = 0; index < width; index++) {
      weights[index]! += rate * (error * vector[index]! - PROBE.decay * weights[index]!);
    }
    bias += 0.1 * rate * error;
  }
  return { weights: Array.from(weights, (weight) => Number(weight.toFixed(3))), bias };
}

/** The chapters that could be of the kind, and whether their makers say so. */
function casesOf(
  kind: ChapterKind,
  { episode, titles }: Example,
): { episode: Episode; index: number; marked: boolean }[] {
  const cases = titles.map((title, index) => ({ episode, index, marked: kindOfTitle(title) === kind }));
  // Many makers give their intro a topic's title. An episode cut to start at a later chapter surely has none.
  const cuts = [1, 2].map((first) => ({
    episode: { ...episode, passages: episode.passages.slice(first) },
    index: 0,
    marked: false,
  }));
  const known = kind === 'intro' ? [...cases.filter(({ marked }) => marked), ...cuts] : cases;
  return known.filter((one) => couldBe(kind, one.episode, one.index));
}

/** The trees see each show through a probe that never heard it, as they will see a user's. */
export function trainKind(kind: ChapterKind, examples: readonly Example[]): KindModels[ChapterKind] {
  const width = examples[0]!.episode.passages[0]!.centre.length;
  const sounds = soundsByShow(kind, examples);
  const table = new Table();
  for (const { show } of sounds) {
    const probe = fitProbe(
      sounds.filter((other) => other.show !== show),
      width,
    );
    const own = examples.filter((example) => example.show === show);
    const cases = own.flatMap((example) => casesOf(kind, example));
    // Where a show's makers never mark the kind, its absence from a title says little.
    const marksKind = cases.some(({ marked }) => marked);
    for (const { episode, index, marked } of cases) {
      for (const lexicon of [episode.lexicon, undefined]) {
        const features = describeKind(kind, { ...episode, lexicon }, index, probe);
        // A later chapter that greets the listeners is the intro after a cold open.
        const isSure = marked || features.cues === 0 || (marksKind && kind !== 'intro');
        if (isSure) table.add(features, Number(marked));
      }
    }
  }
  return { probe: fitProbe(sounds, width), forest: fitForest(table, BOOSTING) };
}
