/** A line of show notes, without its markup. */
export interface Line {
  /** `entry`: it has a bullet, a number or a timestamp. */
  kind: 'heading' | 'entry' | 'plain';
  /** A heading's level, or how far another line is indented. */
  depth: number;
  text: string;
  /** The text that is in bold at its start. */
  lead?: string;
  url?: string;
}

/** Of a line of plain text. The patterns that read a line take time in its square. */
export const LONGEST_LINE = 2000;

const ADDRESS = /[<(]?(https?:\/\/(?:[^\s<>()]|\([^\s<>()]*\))+)[>)]?/i;

export const webAddress = (text = ''): string | undefined =>
  /^https?:\/\/\S+$/i.test(text) && URL.canParse(text) ? text : undefined;

/** Takes an address that is written out off its line. */
export function withoutAddress(text: string): Pick<Line, 'text' | 'url'> {
  const tidy = text.replace(/[\s\p{Cc}\u200b\ufeff]+/gu, ' ').trim();
  const match = ADDRESS.exec(tidy);
  if (!match) return { text: tidy };
  const rest = tidy
    .replace(match[0], '')
    .replace(/ +/g, ' ')
    .replace(/[ :|–—-]{1,6}$/, '');
  return { text: rest.trim(), url: webAddress(match[1]!.replace(/[.,;]$/, '')) };
}
