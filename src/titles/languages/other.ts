import { Counts } from '../counts.ts';
import { isCapitalised, isMark, Tag, type Token, wordClasses } from '../tokens.ts';
import { markCompounds } from './compounds.ts';
import type { Language } from './language.ts';
import { stopWords } from './stop-words.ts';

/** The few words that show where a language's nouns are, and that can tie two of them together. */
const FUNCTION_WORDS: Record<string, Parameters<typeof wordClasses>[0]> = {
  en: { definite: 'the', indefinite: 'a an', of: 'of', link: 'in on for with' },
  es: { definite: 'el la los las', indefinite: 'un una al', of: 'de del', link: 'en' },
  fr: { definite: 'le la les', indefinite: 'un une', of: 'de du des', link: 'en au aux' },
  it: {
    definite: 'il lo la i gli le',
    indefinite: 'un uno una',
    of: 'di del della dei delle degli',
    link: 'in',
  },
  pt: { definite: 'o a os as', indefinite: 'um uma', of: 'de do da dos das', link: 'em no na' },
  nl: { definite: 'de het', indefinite: 'een', of: 'van', link: 'in' },
  ja: { of: 'の' },
  th: { of: 'ของ' },
};

const ELIDED_ARTICLE = /^l'/;
const ELIDED_WORD = /^\p{L}{1,5}'/u;
const KANJI_OR_KATAKANA = /^[\p{sc=Han}\p{sc=Katakana}\p{sc=Latin}ー々]+$/u;
const JAPANESE_PARTICLE = /^(?:[はがをにのとでもへや]|から|まで|です|について|[^\p{sc=Hiragana}])/u;

function couldBeNoun(code: string, { key }: Token, next?: Token): boolean {
  if (!/\p{L}/u.test(key) || (ELIDED_WORD.test(key) && !ELIDED_ARTICLE.test(key))) return false;
  // A Japanese verb's ending is in hiragana, and the word splitter may cut it off.
  if (code === 'ja') return KANJI_OR_KATAKANA.test(key) && (!next || JAPANESE_PARTICLE.test(next.key));
  return key.length >= (/^[\p{sc=Latin}\p{sc=Cyrillic}]/u.test(key) ? 3 : 2);
}

/** Where a language has articles, a word that never follows one is no noun, unless it ends a compound or is a name. */
function keepNounsAfterArticles(lines: readonly Token[][]): void {
  const introduced = Counts.of(
    lines.flatMap((line) =>
      line.filter((_, index) => 'TDOI'.includes(line[index - 1]?.tag ?? '_')).map(({ key }) => key),
    ),
  );
  for (const token of lines.flat()) {
    const isNoun =
      introduced.has(token.key) || ELIDED_ARTICLE.test(token.key) || /^\p{Lu}(?!')/u.test(token.text);
    if (token.tag === Tag.noun && !isNoun) token.tag = Tag.verb;
  }
}

/** Any language, from its stop words alone: what is left, and is said together again, is taken for a noun phrase. */
export function otherLanguage(code: string): Language {
  const stops = stopWords(code);
  const functionWords = FUNCTION_WORDS[code] ?? {};
  const classes = wordClasses(functionWords);
  return {
    tag(lines) {
      for (const line of lines) {
        line.forEach((token, index) => {
          if (isMark(token)) return;
          const isStop = stops.has(token.key) && !(index > 0 && isCapitalised(token.text));
          const isNoun = token.hinted || (!isStop && couldBeNoun(code, token, line[index + 1]));
          token.tag = classes.get(token.key) ?? (isNoun ? Tag.noun : Tag.other);
        });
      }
      markCompounds(
        lines,
        (first, second) => code === 'ja' || (isCapitalised(first.text) && isCapitalised(second.text)),
      );
      if (functionWords.definite) keepNounsAfterArticles(lines);
    },
    isStopWord: (key) => stops.has(key),
    stem: (key) => key.replace(ELIDED_ARTICLE, '').replace(/(?<=^[\p{sc=Latin}\p{sc=Cyrillic}]{6}).+/u, ''),
    polish: (title) => (code === 'es' ? title.replace(/ y (?=h?[ií][^e])/i, ' e ') : title),
    grammar: [
      ['noun', 'T?NM{0,2}(?!M)'],
      // A phrase that recurs may hold its verb, so its first two words are offered too.
      ['noun', 'T?NM(?=M)'],
      ['linked', 'T?NM{0,2}[OI]T?NM?(?!M)'],
    ],
  };
}
