// Spells each name one way: as the hints do, or else as the episode mostly does.
import { bareLetters, likeness, soundOf } from '../transcripts/sounds.ts';
import { Counts } from './counts.ts';
import { EVERYDAY_RARITY, type Lexicon } from './lexicon.ts';
import { capitalise, isMark, type Token, textOf, tokenise, wordToken } from './tokens.ts';

/** A name, rightly spelt. */
interface Name {
  tokens: Token[];
  letters: string;
  /** It may replace words that only sound like it. */
  corrects: boolean;
}

/** A recogniser may break a name into several words: "Cooper Netties". */
const MOST_WORDS = 4;
/** A name that the episode says this often outvotes a rarer word that sounds like it. */
const FEWEST_VOTES = 2;
/** A longer word in capitals is shouted, and no acronym. */
const LONGEST_ACRONYM = 4;

function lettersOf(tokens: readonly Token[]): string {
  return bareLetters(tokens.map(({ key }) => key).join(''));
}

function hasCapital({ text }: Token): boolean {
  return /\p{Lu}/u.test(text);
}

/** Runs of capitalised words. A sentence's first word counts only when a name follows or it is no known word. */
function capitalisedRuns(tokens: Token[], isKnown: (token: Token) => boolean): Token[][] {
  const shape = tokens.map((token) => (isMark(token) ? token.tag : hasCapital(token) ? 'C' : 'w')).join('');
  return [...shape.matchAll(/C+/g)].flatMap(({ index, 0: match }) => {
    const run = tokens.slice(index, index + match.length);
    const opens = index === 0 || '.?'.includes(shape[index - 1]!);
    if (!opens || !isKnown(run[0]!)) return [run];
    return run.length > 1 ? [run, run.slice(1)] : [];
  });
}

/** In a heading or a running order's slug every word has a capital, so an ordinary word's says nothing. */
function inSentenceCase(entry: Token[], lexicon: Lexicon): Token[] {
  const words = entry.filter(({ key }) => /\p{L}/u.test(key));
  const isMinor = ({ key }: Token): boolean =>
    lexicon.rarity(key) < EVERYDAY_RARITY && key.length <= LONGEST_ACRONYM;
  if (!words.every((word) => hasCapital(word) || isMinor(word))) return entry;
  const isShouted = words.every(({ text }) => !/\p{Ll}/u.test(text));
  return entry.map((token) => {
    const usual = lexicon.usualForm(token.key);
    if (usual === token.key || (usual && isShouted)) return wordToken(usual, token.joined);
    return isShouted && token.key.length > LONGEST_ACRONYM
      ? wordToken(capitalise(token.key), token.joined)
      : token;
  });
}

function findNames(hints: string, lexicon?: Lexicon): Name[] {
  const isKnown = ({ key }: Token): boolean =>
    !lexicon || (lexicon.usualForm(key) ?? (lexicon.rarity(key) < Infinity && key)) === key;
  const isEveryday = ({ key }: Token): boolean =>
    lexicon ? lexicon.rarity(key) < EVERYDAY_RARITY : key.length < 4;
  const split = (text: string): Token[] => {
    // Without a lexicon, nothing tells a shouted name from a shouted word.
    if (!lexicon) return /\p{Lu}{5}/u.test(text) && !/\p{Ll}/u.test(text) ? [] : tokenise(text);
    return inSentenceCase(tokenise(text), lexicon);
  };
  const names: Name[] = [];
  const add = (words: Token[], listed: boolean): void => {
    if (words.length > MOST_WORDS || (words.length === 1 && isEveryday(words[0]!) && isKnown(words[0]!)))
      return;
    // Without a lexicon, a lone capitalised word in prose may be any German noun.
    const corrects = words.some((word) => !isKnown(word)) || words.length > 1 || (listed && !lexicon);
    const tokens = words.map(({ text, joined }) => ({
      ...wordToken(text.replace(/['’]s$/, ''), joined),
      hinted: true,
    }));
    names.push({ tokens, letters: lettersOf(tokens), corrects });
  };

  for (const line of hints.replace(/<[^<>]{0,500}>|https?:\/\/\S+/g, '\n').split(/[\r\n]+/)) {
    const entries = line.split(/[,;、，]/).map(split);
    const isList = entries.every((entry) => entry.length <= MOST_WORDS && !entry.some(isMark));
    if (isList) {
      for (const entry of entries) {
        if (entry.length > 0 && (!lexicon || entry.every(hasCapital) || !entry.every(isKnown)))
          add(entry, true);
      }
    }
    for (const run of (isList ? entries : [split(line)]).flatMap((part) => capitalisedRuns(part, isKnown))) {
      add(run, false);
      // A guest is often called by one name alone.
      for (const word of run.length > 1 ? run : [])
        if (isList ? !lexicon || !isKnown(word) : !isKnown(word)) add([word], isList);
    }
  }
  return names;
}

/** From 0 to 1, or 0 when `heard` is likelier to be what it says than a slip for the name. */
function resemblance(heard: Token[], name: Name, lexicon?: Lexicon): number {
  const letters = lettersOf(heard);
  if (letters === name.letters) return 1;
  const consonants = soundOf(letters).length;
  const inflected =
    heard.length === 1 && (letters.startsWith(name.letters) || name.letters.startsWith(letters));
  if (!name.corrects || consonants < 3 || inflected) return 0;

  const isOdd = heard.some((token) => hasCapital(token) || (lexicon && !lexicon.usualForm(token.key)));
  if (!isOdd && heard.length === 1) return 0;
  const alike = likeness(letters, name.letters);
  return alike >= (!isOdd ? 0.85 : consonants >= 6 ? 0.55 : 0.7) ? alike : 0;
}

/** Puts each name in place of the words that sound like it, where `score` is above 0. */
function replaceNames(
  lines: readonly Token[][],
  names: readonly Name[],
  score: (heard: Token[], name: Name) => number,
): void {
  const bySound = new Map<string, Map<string, Name>>();
  for (const name of names) {
    const sound = soundOf(name.letters);
    if (!bySound.has(sound)) bySound.set(sound, new Map());
    if (!bySound.get(sound)!.has(name.letters)) bySound.get(sound)!.set(name.letters, name);
  }

  for (const line of lines) {
    for (let start = 0; start < line.length; start++) {
      let best: { name: Name; heard: Token[]; alike: number } | undefined;
      for (
        let end = start + 1;
        end <= Math.min(line.length, start + MOST_WORDS) && !isMark(line[end - 1]!);
        end++
      ) {
        const heard = line.slice(start, end);
        for (const name of bySound.get(soundOf(lettersOf(heard)))?.values() ?? []) {
          const alike = score(heard, name);
          const longerName = best && alike > 0 && name.tokens.length > best.name.tokens.length;
          if (alike > (best?.alike ?? 0) || longerName) best = { name, heard, alike };
        }
      }
      if (!best) continue;
      const ending = textOf(best.heard).match(/['’]s$/)?.[0] ?? '';
      const { tokens } = best.name;
      const written = tokens.map(({ text, joined, hinted }, index) => ({
        ...wordToken(
          index === tokens.length - 1 ? text + ending : text,
          index === 0 ? line[start]!.joined : joined,
        ),
        hinted,
      }));
      line.splice(start, best.heard.length, ...written);
      start += written.length - 1;
    }
  }
}

/** Rewrites, in place, the words that spell or sound like a name in the hints. */
export function respell(lines: readonly Token[][], hints: string, lexicon?: Lexicon): void {
  replaceNames(lines, findNames(hints, lexicon), (heard, name) => resemblance(heard, name, lexicon));
}

/** Rewrites, in place, the rarer ways in which a recogniser heard an unusual name. */
export function unifyNames(lines: readonly Token[][], lexicon: Lexicon): void {
  const isUnusual = (token: Token): boolean =>
    !isMark(token) && !lexicon.usualForm(token.key.replace(/'s$/, ''));
  const unusual = lines.flatMap((line) => line.filter(isUnusual));
  const votes = Counts.of(unusual.map((token) => lettersOf([token])));
  const names = unusual
    .filter(
      (token) =>
        hasCapital(token) && !/['’]/.test(token.text) && votes.count(lettersOf([token])) >= FEWEST_VOTES,
    )
    .map((token): Name => ({ tokens: [wordToken(token.text)], letters: lettersOf([token]), corrects: true }));
  const isStrange = (token: Token): boolean => isUnusual(token) || hasCapital(token);
  // Most lines have no strange word, and needn't be searched.
  replaceNames(
    lines.filter((line) => line.some(isStrange)),
    names,
    (heard, name) => {
      const isSuspect = heard.length > 1 ? heard.every(isStrange) : isUnusual(heard[0]!);
      return isSuspect && votes.count(lettersOf(heard)) < votes.count(name.letters)
        ? resemblance(heard, name, lexicon)
        : 0;
    },
  );
}
