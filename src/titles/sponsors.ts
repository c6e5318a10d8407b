import type { Passage } from './episode.ts';
import { isCapitalised, isContent, type Token, textOf } from './tokens.ts';

const THANKS =
  /(?:to you by|sponsored by|supported by|sponsors?(?: ,| is)|comes from|präsentiert von|werbepartner(?: ,| ist)?)$/;
const DOMAIN = /([\p{L}\p{N}-]+)\.(?:com|de|io|ai|co|org|net|fm)\b/giu;
const MOST_WORDS = 3;

function squeezed(tokens: readonly Token[]): string {
  return tokens.map(({ key }) => key).join('');
}

/** The names that an advert thanks, or whose web address it gives, in the order in which it says them. */
export function findSponsors({ lines }: Passage): string[] {
  const domains = new Set(
    lines.flatMap(({ sentence }) =>
      [...sentence.text.matchAll(DOMAIN)].map(([, name]) => name!.toLowerCase()),
    ),
  );
  const sponsors = new Map<string, string>();
  for (const { tokens } of lines) {
    for (let start = 0; start < tokens.length; start++) {
      const following = tokens.slice(start, start + MOST_WORDS);
      const length = following.findIndex(
        (token) => !isContent(token) || !isCapitalised(token.text) || /[.'’]/.test(token.text),
      );
      const run = length < 0 ? following : following.slice(0, length);
      if (run.length === 0) continue;
      const before = tokens.slice(Math.max(0, start - 3), start).map(({ key }) => key);
      const addressed = run
        .map((_, last) => run.slice(0, last + 1))
        .findLast((words) => domains.has(squeezed(words)));
      const name = addressed ?? (THANKS.test(before.join(' ')) ? run : undefined);
      if (name && ![...sponsors.keys()].some((known) => known.startsWith(name[0]!.key))) {
        sponsors.set(squeezed(name), textOf(name));
      }
      start += run.length - 1;
    }
  }
  return [...sponsors.values()];
}
