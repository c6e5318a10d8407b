import { Random } from '../../src/core/random.ts';
import { groupByShow } from '../../src/evaluation/averages.ts';
import { describeKeywords } from '../../src/titles/keywords.ts';
import { openLexicon } from '../../src/titles/lexicon.ts';
import { type StoredTitleModel, TITLE_MODEL_FORMAT } from '../../src/titles/model.ts';
import { tagEpisode } from '../../src/titles/passages.ts';
import { tokenise } from '../../src/titles/tokens.ts';
import type { Forest } from '../../src/titles/trees.ts';
import { kindOfTitle } from '../kinds/makers.ts';
import { fitForest, Table } from './boosting.ts';
import type { Example, TitledEpisode, Tools } from './corpus.ts';
import { buildLexicon, countWords, findNamePairs, stemsOf } from './word-counts.ts';

export interface TitleTraining extends Tools {
  episodes: readonly TitledEpisode[];
  /** The trees learn from at most this many episodes of a show, so that no show's style prevails. */
  perShow: number;
  onStep(step: string): void;
}

const KEYWORD_BOOSTING = { trees: 150, depth: 6, learningRate: 0.12, smoothing: 30 };
/** One episode in this many is also read without the lexicon, as other languages will be. */
const WITHOUT_LEXICON = 2;

function isTopic(title: string): boolean {
  return title !== '' && !kindOfTitle(title);
}

function trainKeywords(examples: readonly Example[]): Forest {
  const table = new Table();
  for (const { episode, titles } of examples) {
    describeKeywords(episode).forEach((words, index) => {
      if (!isTopic(titles[index]!)) return;
      const wanted = stemsOf(tokenise(titles[index]!));
      for (const [stem, features] of words) table.add(features, Number(wanted.has(stem)), -3);
    });
  }
  return fitForest(table, KEYWORD_BOOSTING);
}

/** Learns the lexicon and the keywords. The same episodes give the same model. */
export async function trainTitleModel(training: TitleTraining): Promise<StoredTitleModel> {
  const { episodes, perShow, embedSentences, onStep } = training;
  onStep('Counting words');
  const shows = [...groupByShow(episodes).values()];
  const namePairs = findNamePairs(episodes);
  const counts = shows.map((own) => countWords(own, namePairs));

  onStep('Reading episodes');
  const examples: Example[] = [];
  for (const [index, own] of shows.entries()) {
    // A user's show is not in the lexicon, so no show is read with its own counts.
    const lexicon = openLexicon(buildLexicon(counts.toSpliced(index, 1)));
    for (const { show, transcript, chapters } of new Random(1).shuffled(own).slice(0, perShow)) {
      const starts = chapters.map(({ start }) => start);
      const embeddings = await embedSentences(transcript);
      const episode = await tagEpisode({ transcript, starts, embeddings }, lexicon);
      examples.push({ show, episode, titles: chapters.map(({ title }) => title) });
    }
  }

  onStep('Learning which words reach titles');
  const foreign = examples
    .filter((_, index) => index % WITHOUT_LEXICON === 0)
    .map((example) => ({ ...example, episode: { ...example.episode, lexicon: undefined } }));
  const keywords = trainKeywords([...examples, ...foreign]);
  return { format: TITLE_MODEL_FORMAT, lexicon: buildLexicon(counts), keywords };
}
