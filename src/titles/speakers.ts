// Transcripts may name the speaker with no colon after: "KATE BOWEN In an ideal world".
import { Counts } from './counts.ts';
import { EVERYDAY_RARITY, type Lexicon } from './lexicon.ts';
import { isCapitalised, type Token } from './tokens.ts';

const MOST_WORDS = 3;
/** A name that opens so many sentences is a label. */
const FEWEST_TURNS = 3;

/** An episode's lines without the speakers' names that open them. */
export function withoutSpeakers(lines: readonly Token[][], lexicon: Lexicon): Token[][] {
  const isEveryday = ({ key }: Token): boolean => lexicon.rarity(key.replace(/'.*/, '')) < EVERYDAY_RARITY;
  /** The name before the everyday word whose capital shows that the sentence starts there. */
  const labelOf = (line: readonly Token[]): Token[] => {
    const start = line.findIndex((token) => !isCapitalised(token.text) || isEveryday(token));
    return start > 0 && start <= MOST_WORDS && isCapitalised(line[start]!.text) ? line.slice(0, start) : [];
  };
  const keyOf = (label: readonly Token[]): string => label.map(({ key }) => key).join(' ');
  const labels = lines.map(labelOf);
  // "I" has a capital anywhere.
  const turns = Counts.of(
    labels.flatMap((label, place) =>
      /^I\b/.test(lines[place]![label.length]?.text ?? '') ? [] : keyOf(label),
    ),
  );
  return lines.map((line, place) =>
    turns.count(keyOf(labels[place]!)) >= FEWEST_TURNS ? line.slice(labels[place]!.length) : line,
  );
}
