import { capitalise, isCapitalised, isMark, Tag, type Token, wordClasses } from '../tokens.ts';
import { markCompounds } from './compounds.ts';
import type { Language } from './language.ts';
import { stopWords } from './stop-words.ts';

const STOP_WORDS = stopWords('de');

const CLASSES = wordClasses({
  definite: 'die das',
  indefinite: 'ein eine',
  of: 'der des eines einer',
  inflectedArticle: 'den dem einen einem',
  link: 'von vom im in mit für bei beim zur zum gegen ohne',
  preposition: 'aus nach zu an am auf über unter vor seit zwischen hinter neben wegen',
  possessive: `diesem diesen dieses dieser diese meinem meinen meine deinem deinen deine seinem seinen seine ihrem
    ihren ihre unserem unseren unsere keinem keinen keine allen vielen anderen manchen solchen beiden mehreren`,
  and: 'und oder',
  question: 'was wie warum wieso wann wo wer welche welcher welches woher wofür',
  copula: 'ist sind',
  person: 'man wir du',
  vagueNoun: `ding dinge dingen sache sachen leute leuten beispiel beispiele fall art weise mal prinzip endeffekt
    grunde thema themen frage fragen punkt zeit jahr jahre jahren tag tage tagen woche wochen monat monate monaten
    stunde stunden euro dollar wort minute minuten prozent teil seite ende anfang moment bisschen paar ahnung sinn richtung regel
    menge bereich stelle episode folge hand meinung dank scheiße scheiß arsch`,
  other: `teilweise beispielsweise normalerweise eigentlich halt eben quasi sozusagen irgendwie irgendwas irgendwelche irgendeine irgendeinen genau okay
    einfach relativ super total ne nen gerne glaube denke finde sagen gewisse gewissen verschiedene
    verschiedenen bestimmte bestimmten letzte letzten nächste nächsten gleiche gleichen ganzen mehrere`,
});

const NOUN_ENDING = /(?:ung|heit|keit|schaft|tion|tät|ismus|enz|ment|nis)(?:en|e)?$/;
const ENDING = /e[mnrs]?$/;
const ADJECTIVE = /(?:ig|lich|isch|bar|iv|al|ell)e[mnrs]?$/;
/** After these, an adjective ends in -e where it would need -er or -es alone. */
const WEAKENS = /^(?:der|das|ins|(?:dies|jed)e[rs])$/;
const BEFORE_NOUN = 'TDOKIEY';

function tagWord(token: Token): Tag {
  const fixed = CLASSES.get(token.key);
  if (fixed) return fixed;
  if (/^[\d.,]+$|'/.test(token.key) || token.key.length < 2) return Tag.other;
  if (isCapitalised(token.text) || token.hinted) return STOP_WORDS.has(token.key) ? Tag.vagueNoun : Tag.noun;
  return STOP_WORDS.has(token.key) ? Tag.other : Tag.verb;
}

/** Captions without capitals hide the nouns: they are the words that mostly follow an article, or end like one. */
function capitaliseNouns(lines: readonly Token[][]): void {
  const evidence = new Map<string, number>();
  for (const line of lines) {
    line.forEach(({ key, tag }, index) => {
      if (tag !== Tag.verb) return;
      const previous = line[index - 1];
      const opensPhrase =
        previous && previous.key !== 'zu' && previous.key !== 'das' && BEFORE_NOUN.includes(previous.tag);
      const modifies = ADJECTIVE.test(key) && line[index + 1]?.tag === Tag.verb;
      const modified = previous && ADJECTIVE.test(previous.key);
      const vote = NOUN_ENDING.test(key) || ((opensPhrase || modified) && !modifies) ? 2 : -1;
      evidence.set(key, (evidence.get(key) ?? 0) + vote);
    });
  }
  for (const token of lines.flat()) {
    if (token.tag !== Tag.verb || evidence.get(token.key)! <= 0) continue;
    token.text = capitalise(token.text);
    token.tag = Tag.noun;
  }
}

/** An adjective may open a title only with the ending that it has there: "neue Datenbank", "ein neues Projekt". */
function tagAdjectives(line: readonly Token[]): void {
  for (let index = line.length - 2; index >= 0; index--) {
    const token = line[index]!;
    const before = line[index - 1];
    if (!ENDING.test(token.key) || !'NMAH'.includes(line[index + 1]!.tag)) continue;
    // "Ich nutze Docker" has the same endings as "die neue Datenbank".
    const afterArticle = token.tag === Tag.verb && before && BEFORE_NOUN.includes(before.tag);
    if (!afterArticle && !('VN'.includes(token.tag) && ADJECTIVE.test(token.key))) continue;
    const articles = line.slice(Math.max(0, index - 3), index).map(({ key }) => key);
    const isPlain = token.key.endsWith('e')
      ? !articles.some((key) => WEAKENS.test(key))
      : before?.key === 'ein';
    token.tag = isPlain ? Tag.adjective : Tag.inflectedAdjective;
    if (line[index + 1]!.tag === Tag.compound) line[index + 1]!.tag = Tag.noun;
  }
}

/** Nouns whose endings come from a dative or a genitive. */
function tagInflectedNouns(line: readonly Token[]): void {
  line.forEach((token, index) => {
    const before = line[index - 1];
    if (token.tag !== Tag.noun || !before) return;
    const genitive = /^(?:des|eines)$/.test(before.key) || before.tag === Tag.inflectedAdjective;
    const dative = 'KIEHY'.includes(before.tag) && /(?<!io|unge|eite|afte)n$/.test(token.key);
    if (dative || (genitive && token.key.endsWith('s'))) token.tag = Tag.inflected;
  });
}

const NOUN = 'NM*(?!M)';
const COMPLEMENT = '[AH]?[NL]M*(?![NLMZO])';

/** German capitalises its nouns, so word lists and endings can stand in for a tagger. */
export const german: Language = {
  tag(lines) {
    const words = lines.flat().filter((token) => !isMark(token));
    for (const token of words) token.tag = tagWord(token);
    if (words.filter(({ text }) => isCapitalised(text)).length < words.length / 30) capitaliseNouns(lines);
    markCompounds(lines, (first, second) => Boolean(first.hinted && second.hinted));
    for (const line of lines) {
      tagAdjectives(line);
      tagInflectedNouns(line);
    }
  },
  isStopWord: (key) => STOP_WORDS.has(key),
  stem: (key) => key.replace(/(?<=.{4})(?:e[mnrs]?|s)$/, ''),
  grammar: [
    // "künstliche Intelligenz", "die Datenbank"
    ['noun', `A?${NOUN}`],
    ['noun', `(?<=[^,]|^)TA?${NOUN}(?![NLO])`],
    // "die Zukunft der Arbeit", "Umgang mit Fehlern"
    ['linked', `T?A?${NOUN}(?:O|I[TDOK]?)${COMPLEMENT}`],
    // "was ist ein Message Broker?"
    ['question', `(?<=^|[,J])WB[TD]?A?${NOUN}(?=\\?)`],
    ['question', `(?<=^|[,J])WVU?[TDK]?[AH]?${NOUN}(?:I[TDOK]?${COMPLEMENT})?(?=\\?)`],
  ],
};
