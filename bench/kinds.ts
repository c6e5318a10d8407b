// npm run bench -- kinds --data DIR: adverts, counted in seconds, and intros and credits, counted in chapters.
import { join } from 'node:path';
import type { ChapterKind } from '../src/core/chapter.ts';
import { Random } from '../src/core/random.ts';
import { sum } from '../src/core/statistics.ts';
import { formatClock, overlap, type Span } from '../src/core/time.ts';
import type { Transcript } from '../src/core/transcript.ts';
import { groupByShow } from '../src/evaluation/averages.ts';
import { precisionRecall } from '../src/evaluation/precision-recall.ts';
import { readText } from '../src/files/text.ts';
import type { Chapterer } from '../src/pipeline/chapterer.ts';
import { kindOfTitle } from '../tools/kinds/makers.ts';
import { speak } from '../tools/kinds/speak.ts';
import { openCorpus } from '../tools/outline/corpus.ts';
import type { Bench } from './support/area.ts';
import { printTable, type Row } from './support/table.ts';

export const onRequest = true;
export const flags = {
  folder: { type: 'string', default: 'podcasts/dev' },
  /** Of each show. */
  episodes: { type: 'string', default: '12' },
  /** Also prints every advert found. */
  list: { type: 'boolean' },
} as const;

/** Sentences of talk on each side. */
const AROUND_TRAILER = 50;

type Part = Span & { kind?: ChapterKind; title?: string };

interface Outcome {
  name: string;
  show: string;
  transcript: Transcript;
  found: Part[];
  makers: Part[];
}

const ofKind = (segments: Part[], kind: ChapterKind): Part[] => segments.filter((one) => one.kind === kind);
const seconds = (spans: Span[]): number => sum(spans.map(({ start, end }) => end - start));
const shared = (ones: Span[], others: Span[]): number =>
  sum(ones.flatMap((one) => others.map((other) => overlap(one, other))));

/** Where makers mark no advert in an episode, what is found there is neither right nor wrong. */
function advertRow(show: string, all: Outcome[]): Row {
  const total = (outcomes: Outcome[], side: 'found' | 'makers'): number =>
    sum(outcomes.map((outcome) => seconds(ofKind(outcome[side], 'advert'))));
  const scored = all.filter(({ makers }) => ofKind(makers, 'advert').length > 0);
  const right = sum(
    scored.map(({ found, makers }) => shared(ofKind(found, 'advert'), ofKind(makers, 'advert'))),
  );
  const { precision, recall } = precisionRecall(right, total(scored, 'found'), total(scored, 'makers'));
  return {
    Show: show,
    Episodes: all.length,
    'Found, s an hour': (3600 * total(all, 'found')) / sum(all.map(({ transcript }) => transcript.duration)),
    'With marks': scored.length,
    'Marked, s': Math.round(total(scored, 'makers')),
    ...(scored.length > 0 && { Precision: precision, Recall: recall }),
  };
}

/** Only shows whose makers mark the kind in a fifth of their episodes count. */
function edgeRow(kind: ChapterKind, shows: Outcome[][]): Row {
  const has = (segments: Part[]): boolean => ofKind(segments, kind).length > 0;
  const marking = shows.filter((own) => own.filter(({ makers }) => has(makers)).length >= own.length / 5);
  const marked = marking.flat().filter(({ makers }) => has(makers));
  const found = marking.flat().filter(({ found }) => has(found));
  const right = found.filter(({ makers }) => has(makers)).length;
  const { precision, recall } = precisionRecall(right, found.length, marked.length);
  return {
    Kind: kind,
    Shows: marking.length,
    Marked: marked.length,
    Found: found.length,
    ...(marked.length > 0 && { Precision: precision, Recall: recall }),
  };
}

function listRows({ name, transcript, found, makers }: Outcome): Row[] {
  return ofKind(found, 'advert').map((advert) => {
    const said = transcript.sentences.filter(({ start }) => start >= advert.start && start < advert.end);
    const text = said.map(({ text }) => text).join(' ');
    return {
      Episode: name.slice(0, 40),
      Start: formatClock(advert.start),
      Seconds: Math.round(seconds([advert])),
      Marked: Math.round(shared([advert], ofKind(makers, 'advert'))),
      Title: advert.title,
      Words: `${text.slice(0, 70)} … ${text.slice(-50)}`,
    };
  });
}

/** Puts each trailer that is written in the episodes' language into the middle of some talk without adverts. */
async function trailerRow(chapterer: Chapterer, outcomes: Outcome[]): Promise<Row> {
  const { language } = outcomes[0]!.transcript;
  const trailers = (await readText(join(import.meta.dirname, 'kinds/trailers.tsv')))
    .split('\n')
    .map((line) => line.split('\t'))
    .filter(([own]) => own === language);
  const hosts = new Random(1).shuffled(outcomes.filter(({ found }) => ofKind(found, 'advert').length === 0));
  let caught = 0;
  for (const [index, [, passage]] of trailers.entries()) {
    const talk = hosts[index % hosts.length]!.transcript.sentences.map(({ text }) => text);
    const middle = Math.floor(talk.length / 2);
    const [before, after] = [
      talk.slice(0, middle).slice(-AROUND_TRAILER),
      talk.slice(middle, middle + AROUND_TRAILER),
    ];
    const { transcript, spans } = speak([before.join(' '), passage!, after.join(' ')], language);
    const scores = new Float32Array(transcript.sentences.length);
    const found = await chapterer.draft({ transcript }, { transcript, scores }, {}, {});
    caught += Number(shared(ofKind(found, 'advert'), [spans[1]!]) > seconds([spans[1]!]) / 2);
  }
  return { Written: trailers.length, 'Mostly found': caught };
}

export async function run({ data, flags }: Bench): Promise<void> {
  if (!data) throw new Error('The kinds benchmark needs --data.');
  const { chapterer, episodes } = await openCorpus(join(data, `${flags.folder}`), Number(flags.episodes));
  const outcomes: Outcome[] = [];
  for (const { name, show, episode, scored, reference } of episodes) {
    const { transcript } = episode;
    const makers = reference.map(({ start, title }, index) => ({
      start,
      end: reference[index + 1]?.start ?? transcript.duration,
      kind: kindOfTitle(title),
    }));
    outcomes.push({ name, show, transcript, makers, found: await chapterer.draft(episode, scored, {}, {}) });
  }
  const trailers = await trailerRow(chapterer, outcomes);
  await chapterer.dispose();

  const byShow = groupByShow(outcomes);
  printTable('Adverts', [
    ...[...byShow].map(([show, own]) => advertRow(show, own)),
    advertRow('All', outcomes),
  ]);
  printTable(
    'Intros and credits',
    (['intro', 'credits'] as const).map((kind) => edgeRow(kind, [...byShow.values()])),
  );
  printTable('Trailers that no tagger trained on', [trailers]);
  if (flags.list) printTable('Found', outcomes.flatMap(listRows));
}
