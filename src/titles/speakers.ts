// Transcripts may name the speaker with no colon after: "KATE BOWEN In an ideal world".
import { EVERYDAY_RARITY, type Lexicon } from './lexicon.ts';
import { isCapitalised, type Token } from './tokens.ts';

const MOST_WORDS = 3;
/** A name that stands before so many different first words is a label. */
const FEWEST_OPENERS = 3;

/** An episode's lines without the speakers' names that open them. */
export function withoutSpeakers(lines: readonly Token[][], lexicon: Lexicon): Token[][] {
  const isEveryday = ({ key }: Token): boolean => lexicon.rarity(key.replace(/'.*/, '')) < EVERYDAY_RARITY;
  /** The name before the everyday word whose capital shows that the sentence starts there. */
  const labelOf = (line: readonly Token[]): Token[] => {
    if (!line.some(({ text }) => /\p{Ll}/u.test(text))) return [];
    const start = line.findIndex((token) => !isCapitalised(token.text) || isEveryday(token));
    return start > 0 && start <= MOST_WORDS && isCapitalised(line[start]!.text) ? line.slice(0, start) : [];
  };
  const keyOf = (label: readonly Token[]): string => label.map(({ key }) => key).join(' ');
  const labels = lines.map(labelOf);
  // A name such as "Formula One" always goes on alike, and "I" has a capital anywhere.
  const openers = new Map<string, Set<string>>();
  labels.forEach((label, place) => {
    const next = lines[place]![label.length];
    if (next && !/^I\b/.test(next.text))
      openers.set(keyOf(label), (openers.get(keyOf(label)) ?? new Set<string>()).add(next.key));
  });
  return lines.map((line, place) =>
    (openers.get(keyOf(labels[place]!))?.size ?? 0) >= FEWEST_OPENERS
      ? line.slice(labels[place]!.length)
      : line,
  );
}
