// Titles, given the makers' starts.
import { join } from 'node:path';
import type { Chapter, ChapterKind } from '../src/core/chapter.ts';
import { Random } from '../src/core/random.ts';
import { mean, sum } from '../src/core/statistics.ts';
import type { Transcript } from '../src/core/transcript.ts';
import { groupByShow, meanOverShows } from '../src/evaluation/averages.ts';
import { rougeL } from '../src/evaluation/rouge.ts';
import { best } from '../src/titles/counts.ts';
import { readTitleModel } from '../src/titles/model.ts';
import type { ChapterTitle } from '../src/titles/request.ts';
import { titlesFrom } from '../src/titles/titles.ts';
import { detectLanguage } from '../src/transcripts/language.ts';
import { kindOfTitle } from '../tools/kinds/makers.ts';
import { openTools, readTitledEpisodes, type TitledEpisode, type Tools } from '../tools/titles/corpus.ts';
import type { Bench } from './support/area.ts';
import { timeCall } from './support/measure.ts';
import { printTable, type Row } from './support/table.ts';

export const onRequest = true;
export const flags = {
  /** The folder under `podcasts`. */
  set: { type: 'string', default: 'dev' },
  shows: { type: 'string' },
  'per-show': { type: 'string' },
  model: { type: 'string' },
  adapters: { type: 'string' },
  /** Strips capitals and punctuation first, as automatic captions do. */
  captions: { type: 'boolean' },
  /** Also prints this many titles, drawn from the shows in turn. */
  sample: { type: 'string' },
  threads: { type: 'string' },
} as const;

interface Titled {
  show: string;
  pairs: { makers: Chapter; kind?: ChapterKind; written: ChapterTitle }[];
}

function asCaptions(transcript: Transcript): Transcript {
  const sentences = transcript.sentences.map((sentence) => ({
    ...sentence,
    text: sentence.text.toLowerCase().replace(/[.,?!;:"“”]+(?=\s|$)|["“]/g, ''),
  }));
  return { ...transcript, sentences };
}

function rouge(episodes: Titled[], topicsOnly: boolean): number {
  return meanOverShows(
    episodes.flatMap(({ show, pairs }) => {
      const scored = pairs.filter(({ kind }) => !(topicsOnly && kind));
      const score = mean(scored.map(({ makers, written }) => rougeL(makers.title, written.title)));
      return scored.length > 0 ? { show, score } : [];
    }),
  );
}

function titleRow(show: string, episodes: Titled[]): Row {
  return {
    Show: show,
    Chapters: sum(episodes.map(({ pairs }) => pairs.length)),
    'ROUGE-L': rouge(episodes, false),
    'Topics only': rouge(episodes, true),
  };
}

function sampleRows(shows: Titled[][], count: number): Row[] {
  const topics = shows.map((episodes) =>
    new Random(1).shuffled(episodes.flatMap(({ pairs }) => pairs).filter(({ kind }) => !kind)),
  );
  return Array.from({ length: count }, (_, index) => {
    const pair = topics[index % shows.length]![Math.floor(index / shows.length)];
    return { Segue: pair?.written.title, Makers: pair?.makers.title };
  });
}

/** Runs before anything else is titled, so that it pays for loading the model and the generator. */
async function timeAnHour(
  episodes: TitledEpisode[],
  { embedSentences, embed, generator }: Tools,
  path?: string,
): Promise<void> {
  const { transcript, chapters } = best(
    episodes,
    1,
    (episode) => -Math.abs(episode.transcript.duration - 3600),
  )[0]!;
  const request = {
    transcript,
    starts: chapters.map(({ start }) => start),
    embeddings: await embedSentences(transcript),
    embed,
    generator,
  };
  // The segmenter has loaded the encoder by the time that titles are written.
  await embed(['Ready']);
  const before = process.cpuUsage();
  const seconds = await timeCall(async () => titlesFrom(await readTitleModel(path), request), 1);
  const { user, system } = process.cpuUsage(before);
  printTable('Speed, loading included', [
    {
      Minutes: transcript.duration / 60,
      Chapters: chapters.length,
      Seconds: seconds,
      'CPU seconds': (user + system) / 1e6,
    },
  ]);
}

export async function run({ data, flags: given }: Bench): Promise<void> {
  if (!data) throw new Error('The titles benchmark needs --data.');
  const {
    set,
    shows: names,
    model: path,
    adapters,
    captions,
    sample,
    threads,
  } = given as Record<string, string | undefined>;
  const all = await readTitledEpisodes(
    join(data, 'podcasts', set!),
    (show) => names?.split(',').includes(show) ?? true,
  );
  const episodes = [...groupByShow(all).values()].flatMap((own) =>
    new Random(1).shuffled(own).slice(0, Number(given['per-show'] ?? Infinity)),
  );
  const tools = openTools({ threads: Number(threads) || undefined }, adapters);
  const { embedSentences, embed, generator } = tools;
  await timeAnHour(episodes, tools, path);
  const model = await readTitleModel(path);

  const titled: Titled[] = [];
  for (const { show, chapters, transcript: original } of episodes) {
    const transcript = {
      ...(captions ? asCaptions(original) : original),
      language: detectLanguage(original.sentences),
    };
    // The English encoder ignores case and makes little of punctuation, so captions share the original's vectors.
    const embeddings = await embedSentences(original);
    const written = await titlesFrom(model, {
      transcript,
      starts: chapters.map(({ start }) => start),
      embeddings,
      embed,
      generator,
    });
    const pairs = chapters.map((makers, index) => ({
      makers,
      kind: kindOfTitle(makers.title),
      written: written[index]!,
    }));
    titled.push({ show, pairs });
  }

  const shows = groupByShow(titled);
  printTable('Titles', [...[...shows].map(([show, own]) => titleRow(show, own)), titleRow('Mean', titled)]);
  if (sample) printTable('Sample', sampleRows([...shows.values()], Number(sample)));
}
