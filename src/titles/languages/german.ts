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
  and: 'und oder versus vs.',
  vagueNoun: `ding dinge dingen sache sachen leute leuten beispiel beispiele fall art weise mal prinzip endeffekt
    grunde thema themas thematik themen verfügung bezug sinne form co frage fragen punkt zeit jahr jahre jahren tag tage tagen woche wochen monat monate monaten
    stunde stunden euro dollar wort minute minuten prozent teil seite ende anfang moment bisschen paar ahnung sinn richtung regel
    menge bereich stelle episode folge hand meinung dank scheiße scheiß arsch
    art arten fälle fällen person personen geschichten story möglichkeit möglichkeiten situation begriff hinsicht
    gefühl idee fan freund kontext aspekt zeug zeitpunkt stück haufen großteil grund lage blick sicht naja hörer hörern hörerinnen erachtens punkte punkten bereiche bereichen kram hause vergleich hinblick stichwort episoden folgen einleitung kategorie welt dame`,
  other: `teilweise beispielsweise normalerweise eigentlich halt eben quasi sozusagen irgendwie irgendwas irgendwelche irgendeine irgendeinen genau okay
    einfach relativ super total ne nen gerne glaube denke finde sagen gewisse gewissen verschiedene
    verschiedenen bestimmte bestimmten letzte letzten nächste nächsten gleiche gleichen ganzen mehrere`,
});

/** Talk is full of these adjectives, and a title is better without them. */
const EMPTY_ADJECTIVE =
  /^(?:klassisch|richtig|eigentlich|sogenannt|komplett|wirklich|jeweilig|cool|sinnvoll|unterschiedlich|gewiss|normal|einzig|wichtig|interessant|schön|ordentlich|potenziell|ähnlich|entsprechend|aktuell|riesig|einfach|speziell|toll|unglaublich|zusätzlich|konkret|typisch|üblich|absolut|einzeln|spannend|etlich|dementsprechend|selb)e[mnrs]?$/;

const NOUN_ENDING = /(?:ung|heit|keit|schaft|tion|tät|ismus|enz|ment|nis)(?:en|e)?$/;
const ENDING = /e[mnrs]?$/;
const ADJECTIVE = /(?:ig|lich|isch|bar|iv|al|ell)e[mnrs]?$/;
/** After these, an adjective ends in -e where it would need -er or -es alone. */
const WEAKENS = /^(?:der|das|ins|(?:dies|jed)e[rs])$/;
const BEFORE_NOUN = 'TDOKIEY';

function tagWord(token: Token): Tag {
  const fixed = CLASSES.get(token.key);
  if (fixed) return fixed;
  if (EMPTY_ADJECTIVE.test(token.key)) return Tag.other;
  if (/^[\d.,]+$|'/.test(token.key) || token.key.length < 2) return Tag.other;
  if (isCapitalised(token.text) || token.hinted) return STOP_WORDS.has(token.key) ? Tag.vagueNoun : Tag.noun;
  return STOP_WORDS.has(token.key) ? Tag.other : Tag.verb;
}

/** A word whose capital is only ever a sentence's is likelier to be a verb: "Lass uns anfangen". */
function doubtOpeners(lines: readonly Token[][]): void {
  const nouns = new Set(
    lines
      .flatMap((line) => line.filter((_, at) => /[^.?]/.test(line[at - 1]?.tag ?? '.')))
      .map(({ text }) => text),
  );
  for (const token of lines.flat()) {
    if (token.tag !== Tag.noun || token.hinted || nouns.has(token.text) || NOUN_ENDING.test(token.key))
      continue;
    token.tag = Tag.verb;
    token.text = token.key;
  }
}

function tagLinks(line: readonly Token[]): void {
  line.forEach((token, at) => {
    const [before, after] = [line[at - 1], line[at + 1]];
    // "in die Cloud" belongs to a verb of motion, where "in der Cloud" may belong to a noun.
    if (token.key === 'in' && after && 'TD'.includes(after.tag)) token.tag = Tag.preposition;
    // "Infrastructure as Code"
    if (/^(?:as|of)$/.test(token.key) && before?.tag === Tag.noun && after?.tag === Tag.noun)
      token.tag = after.tag = Tag.compound;
  });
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
function tagInflectedNouns(line: readonly Token[], nouns: ReadonlySet<string>): void {
  line.forEach((token, index) => {
    const before = line[index - 1];
    if (token.tag !== Tag.noun || !before) return;
    const genitive = /^(?:des|eines)$/.test(before.key) || before.tag === Tag.inflectedAdjective;
    const dative = 'KIEHY'.includes(before.tag) && /(?<!io|unge|eite|afte)n$/.test(token.key);
    // "Managern", where the episode also says "Manager".
    const isDativePlural = /[^aeiou]e[rl]n$/.test(token.key) && nouns.has(token.key.slice(0, -1));
    if (dative || isDativePlural || (genitive && token.key.endsWith('s'))) token.tag = Tag.inflected;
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
    else doubtOpeners(lines);
    markCompounds(lines, (first, second) => Boolean(first.hinted && second.hinted));
    const keys = new Set(words.map(({ key }) => key));
    for (const line of lines) {
      tagLinks(line);
      tagAdjectives(line);
      tagInflectedNouns(line, keys);
    }
  },
  isStopWord: (key) => STOP_WORDS.has(key),
  stem: (key) => key.replace(/(?<=.{4})(?:ern?|e[mns]?|s)$/, '').replaceAll('-', ''),
  grammar: [
    // "künstliche Intelligenz"
    ['noun', `A?${NOUN}`],
    // "Zukunft der Arbeit", "Umgang mit Fehlern"
    ['linked', `A?${NOUN}(?:O|I[TDOK]?)${COMPLEMENT}`],
    // "Monolith versus Microservice"
    ['list', `(?<![NMAH])A?${NOUN}JA?${NOUN}(?![NLOZ])`],
  ],
};
