import { groupByShow } from '../../src/evaluation/averages.ts';
import { chineseWords, simplify } from '../../src/titles/languages/chinese-words.ts';
import type { StoredLexicon } from '../../src/titles/lexicon.ts';
import { sentencesByChapter } from '../../src/titles/speech.ts';
import { isMark, tokenise } from '../../src/titles/tokens.ts';
import type { TitledEpisode } from './corpus.ts';
import { buildLexicon, countChapter, noWords, type WordCounts } from './word-counts.ts';

function countShow(episodes: readonly TitledEpisode[]): WordCounts {
  const counts = noWords();
  for (const { transcript, chapters } of episodes) {
    const lines = chineseWords(transcript.sentences.map(({ text }) => tokenise(text)));
    const starts = chapters.map(({ start }) => start);
    sentencesByChapter(transcript.sentences, starts).forEach((places, index) => {
      const words = places.flatMap((place) => lines[place]!).filter((word) => !isMark(word));
      // A title may be cut into other words than the speech was.
      const title = simplify(chapters[index]!.title.toLowerCase());
      countChapter(counts, new Set(words.map(({ key }) => key)), (key) => title.includes(key));
    });
  }
  return counts;
}

/** How common the words that several shows say are, and how often makers put them in titles. */
export function buildChineseLexicon(episodes: readonly TitledEpisode[]): StoredLexicon {
  return buildLexicon([...groupByShow(episodes).values()].map(countShow));
}
