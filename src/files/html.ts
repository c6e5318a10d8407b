import { Tokenizer } from 'htmlparser2';

const LINE_BREAKING = /^(?:br|p|div|li|tr|dt|h[1-6]|ul|ol|table|section|article|blockquote)$/;
const CELL = /^(?:td|dd)$/;
const UNSEEN = ['script', 'style', 'title'];
const LIST_OR_TABLE = /^(?:ul|ol|li|table|tr)$/;

/** What a kind of page means by its elements, beyond their layout. */
export interface HtmlRules {
  /** Elements whose text is left out. */
  skipped?: string[];
  /** What stands for an element's opening and closing tags. */
  marks?: Map<string, [opening: string, closing: string]>;
}

function gapFor(tag: string): string {
  return LINE_BREAKING.test(tag) ? '\n' : CELL.test(tag) ? ' ' : '';
}

function ignore(): void {}

/** HTML as the lines that a reader sees. It builds no tree, so any number of tags may be left open. */
export function htmlToText(html: string, { skipped = [], marks }: HtmlRules = {}): string {
  const parts: string[] = [];
  let skipping: string | undefined;
  let inRow = false;
  const show = (text: string): void => {
    if (!skipping) parts.push(text);
  };
  const tokenizer = new Tokenizer(
    {},
    {
      onopentagname(start, end) {
        const tag = html.slice(start, end).toLowerCase();
        show(marks?.get(tag)?.[0] ?? gapFor(tag));
        if (UNSEEN.includes(tag) || skipped.includes(tag)) skipping ??= tag;
        if (LIST_OR_TABLE.test(tag)) inRow = true;
      },
      onclosetag(start, end) {
        const tag = html.slice(start, end).toLowerCase();
        if (tag === skipping) skipping = undefined;
        if (LIST_OR_TABLE.test(tag)) inRow = false;
        show(marks?.get(tag)?.[1] ?? gapFor(tag));
      },
      // In a list item or a table row, a line end is only the source's layout.
      ontext: (start, end) =>
        show(inRow ? html.slice(start, end).replace(/\s+/g, ' ') : html.slice(start, end)),
      ontextentity: (codePoint) => show(String.fromCodePoint(codePoint)),
      onattribdata: ignore,
      onattribend: ignore,
      onattribentity: ignore,
      onattribname: ignore,
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onopentagend: ignore,
      onprocessinginstruction: ignore,
      onselfclosingtag: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return parts.join('');
}
