// Labelled episodes and written passages, as sentences with their targets.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { readChapters } from '../../src/chapters/files.ts';
import type { Chapter, ChapterKind } from '../../src/core/chapter.ts';
import type { Span } from '../../src/core/time.ts';
import type { Sentence, Transcript } from '../../src/core/transcript.ts';
import type { Resources } from '../../src/features/encoder.ts';
import { readText } from '../../src/files/text.ts';
import { CUE_NAMES } from '../../src/kinds/cues.ts';
import { type Reading, readSentence } from '../../src/kinds/features.ts';
import { row } from '../../src/nn/tensor.ts';
import { readTranscript } from '../../src/transcripts/read.ts';
import type { AdvertLabels } from './advert-labels.ts';
import { kindOfTitle } from './makers.ts';
import { speak } from './speak.ts';

/** Nothing is learned from a target that is `undefined`. */
export type Target = boolean | undefined;

export interface Line extends Reading {
  advert: Target;
  intro: Target;
  credits: Target;
}

/** Runs of lines by their source, which is a show or a file of written passages. */
export type Sources = Map<string, Line[][]>;

export interface Corpus {
  episodes: Sources;
  /** To splice into episodes. */
  adverts: Sources;
  /** Talk that resembles an advert, to splice in likewise. */
  decoys: Sources;
  /** To put before and after talk. */
  intros: Sources;
  credits: Sources;
  /** The openings of news stories, to join into bulletins that have neither. */
  stories: Line[][];
}

type Encoders = Pick<Resources, 'encode'>;

/** Seconds at each end of an episode that may be an intro or credits under a topic's title. */
const DOUBTFUL_SECONDS = 150;
/** Few makers mark their credits, so an ending with a farewell in it counts as such. Bulletins and clips end with none. */
const FAREWELL = { seconds: 30, cue: CUE_NAMES.indexOf('farewell') };
const LONGEST_MARKED = 300;
/** The sentences that an abridged episode keeps at each end. */
const ABRIDGED = { opening: 72, closing: 40 };
const STORY_SENTENCES = 24;

const holds = ({ start, end }: Span, sentence: Span): boolean => {
  const middle = Math.min((sentence.start + sentence.end) / 2, sentence.start + 5);
  return middle >= start && middle < end;
};

function targetsOf(
  sentence: Sentence,
  labels: AdvertLabels,
  chapters: Chapter[],
  duration: number,
  farewell: number,
) {
  const within = (start: number, end: number): boolean => holds({ start, end }, sentence);
  const [introEnd, lastStart] = [chapters[1]?.start ?? duration, chapters.at(-1)!.start];
  const marksIntro = kindOfTitle(chapters[0]!.title) === 'intro' && introEnd <= LONGEST_MARKED;
  const marksCredits =
    kindOfTitle(chapters.at(-1)!.title) === 'credits' && duration - lastStart <= LONGEST_MARKED;
  const target = (marked: boolean, doubtful: boolean): Target => marked || (doubtful ? undefined : false);
  const among = (spans: Span[]): boolean => spans.some((span) => holds(span, sentence));
  return {
    advert: target(among(labels.adverts), among(labels.unsure)),
    intro: target(marksIntro && within(0, introEnd), !marksIntro && within(0, DOUBTFUL_SECONDS)),
    credits: target(
      within(marksCredits ? lastStart : farewell, duration),
      !marksCredits && within(duration - DOUBTFUL_SECONDS, duration),
    ),
  };
}

async function readAll(sentences: Sentence[], encoders: Encoders): Promise<Reading[]> {
  if (sentences.length === 0) return [];
  const transcript: Transcript = { sentences, duration: sentences.at(-1)!.end };
  const vectors = await encoders.encode('minilm', { transcript }, {});
  return sentences.map((sentence, index) => readSentence(sentence, row(vectors, index)));
}

const asSplice = (readings: Reading[], kind?: ChapterKind): Line[] =>
  readings.map((reading) => ({
    ...reading,
    advert: kind === 'advert',
    intro: kind === 'intro',
    credits: kind === 'credits',
  }));

function add(sources: Sources, name: string, lines: Line[]): void {
  if (lines.length > 0) sources.set(name, [...(sources.get(name) ?? []), lines]);
}

/** Each line of a file in `written/<folder>` is a passage. Files that are not English end in `.other.txt`. */
async function readWritten(
  folder: string,
  kind: ChapterKind | undefined,
  english: boolean,
  encoders: Encoders,
): Promise<Sources> {
  const path = join(import.meta.dirname, 'written', folder);
  const sources: Sources = new Map();
  for (const file of (await readdir(path)).sort()) {
    if (english && file.endsWith('.other.txt')) continue;
    for (const passage of (await readText(join(path, file))).trim().split('\n')) {
      const { sentences } = speak([passage]).transcript;
      add(sources, file, asSplice(await readAll(sentences, encoders), kind));
    }
  }
  return sources;
}

/** Of a show's episodes after the first `perShow`, only the adverts are read, and the ends if their makers mark an intro. */
export async function readCorpus(
  podcasts: string,
  labelled: readonly AdvertLabels[],
  news: readonly Sentence[][],
  encoders: Encoders,
  { english, perShow }: { english: boolean; perShow: number },
): Promise<Corpus> {
  const episodes: Sources = new Map();
  const adverts = await readWritten('adverts', 'advert', english, encoders);
  for (const labels of labelled) {
    if (english && labels.name.startsWith('more/chinese')) continue;
    const isWhole = (episodes.get(labels.show)?.length ?? 0) < perShow;
    const { chapters } = await readChapters(join(podcasts, `${labels.name}.chapters.json`));
    const isAbridged = !isWhole && kindOfTitle(chapters[0]!.title) === 'intro';
    if (!isWhole && !isAbridged && labels.adverts.length === 0) continue;
    const { sentences, duration } = await readTranscript(join(podcasts, `${labels.name}.vtt`));
    const isAtEnd = (index: number): boolean =>
      index < ABRIDGED.opening || index >= sentences.length - ABRIDGED.closing;
    const wanted = sentences.filter(
      (sentence, index) =>
        isWhole || (isAbridged && isAtEnd(index)) || labels.adverts.some((span) => holds(span, sentence)),
    );
    const readings = await readAll(wanted, encoders);
    for (const span of labels.adverts) {
      const own = readings.filter((_, index) => holds(span, wanted[index]!));
      add(adverts, labels.show, asSplice(own, 'advert'));
    }
    if (!isWhole && !isAbridged) continue;
    const ending = duration - FAREWELL.seconds;
    const hasFarewell = readings.some(({ cues }, index) => cues[FAREWELL.cue] && wanted[index]!.end > ending);
    const lines = readings.map((reading, index) => ({
      ...reading,
      ...targetsOf(wanted[index]!, labels, chapters, duration, hasFarewell ? ending : duration),
    }));
    add(episodes, labels.show, lines);
  }
  const stories: Line[][] = [];
  for (const story of news) stories.push(asSplice(await readAll(story.slice(0, STORY_SENTENCES), encoders)));
  return {
    episodes,
    stories,
    adverts,
    decoys: await readWritten('decoys', undefined, english, encoders),
    intros: await readWritten('intros', 'intro', english, encoders),
    credits: await readWritten('credits', 'credits', english, encoders),
  };
}
