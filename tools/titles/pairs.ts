import { Random } from '../../src/core/random.ts';
import { type Speech, writePrompts } from '../../src/titles/generator/prompt.ts';
import { Speller } from '../../src/titles/generator/spelling.ts';
import type { Lexicon } from '../../src/titles/lexicon.ts';
import { TITLE_WORDS } from '../../src/titles/request.ts';
import { cleanSentences, sentencesByChapter } from '../../src/titles/speech.ts';
import { isMark, tokenise } from '../../src/titles/tokens.ts';
import { kindOfTitle } from '../kinds/makers.ts';
import type { Pair } from './adapters.ts';
import type { TitledEpisode } from './corpus.ts';
import { stemsOf } from './word-counts.ts';

/** A longer title is a sentence or a list, and teaches nothing about short ones. */
const MOST_WORDS = 10;
/** The share of episodes that lose their punctuation, as automatic captions do. */
const UNPUNCTUATED = 0.08;
/** Such as "Topic #2:" or "3.", which number the chapters and say nothing of them. */
const NUMBERING = /^(?:(?:topic|chapter|part|question|story) ?#?\d+\w?\s*[:.–—-]|\d+[.)] )\s*/i;

/**
 * A maker's title in the generator's style: the chapter's casing, and no marks but commas, colons and a last "?".
 * A long one ends at its colon.
 */
export function restyle(title: string, speech: Speech, lexicon: Lexicon): string {
  const speller = new Speller(speech, lexicon);
  const clause = (text: string): string =>
    speller.spell(tokenise(text).flatMap((token) => (isMark(token) ? [] : token.text))).join(' ');
  const joined = (text: string, at: RegExp, mark: string, write: (part: string) => string): string =>
    text.split(at).map(write).filter(Boolean).join(mark);
  const plain = title
    .replace(NUMBERING, '')
    .replaceAll('’', "'")
    .replace(/ [&+] /g, ' and ');
  const text = joined(plain, /[:?] | [|–—-] /, ': ', (part) => joined(part, /[,;] /, ', ', clause));
  const opening = text.match(/^[^:]+ [^:]+(?=:)/)?.[0];
  if (opening && text.split(' ').length > TITLE_WORDS.most) return opening;
  return text + (plain.endsWith('?') ? '?' : '');
}

/** A title whose rarer words are mostly unsaid is misplaced or a regular segment's name, and would teach invention. */
function isGrounded(title: string, speech: Speech, lexicon: Lexicon): boolean {
  const said = stemsOf(speech.flat());
  const rare = [...stemsOf(tokenise(title))].filter((stem) => lexicon.rarity(stem) > 1);
  return rare.length > 0 && rare.filter((stem) => said.has(stem)).length >= 0.4 * rare.length;
}

/** A pair for each chapter that its makers gave a topic's title. */
export function* makePairs(episodes: readonly TitledEpisode[], lexicon: Lexicon): Generator<Pair> {
  const random = new Random(1);
  for (const { show, transcript, chapters } of episodes) {
    const { sentences } = transcript;
    const cleaned = cleanSentences(sentences, lexicon);
    const lines =
      random.uniform() < UNPUNCTUATED
        ? cleaned.map((line) => line.filter((token) => !isMark(token)))
        : cleaned;
    const starts = chapters.map(({ start }) => start);
    const speeches = sentencesByChapter(sentences, starts).map((places) =>
      places.map((place) => lines[place]!),
    );
    for (const [index, prompt] of writePrompts(speeches, lexicon).entries()) {
      const makers = chapters[index]!.title;
      if (!prompt || kindOfTitle(makers)) continue;
      const title = restyle(makers, speeches[index]!, lexicon);
      if (title.split(' ').length <= MOST_WORDS && isGrounded(title, speeches[index]!, lexicon))
        yield { show, prompt, title };
    }
  }
}
