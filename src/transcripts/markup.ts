import { decodeHTMLStrict } from 'entities/decode';
import { withoutColours } from '../core/text.ts';

/** Tags of WebVTT, SRT and their players. Anything else between angle brackets is the speaker's text. */
const TAG =
  /<\/?(?:[cibusv]|em|strong|font|span|lang|ruby|br)(?:[\s./][^<>]{0,200})?>|<\d[\d:.,]{3,15}>|\{\\[^{}]{0,200}\}/gi;
const RUBY_READING = /<rt>[^<]*(?:<\/rt>)?/g;

/** Text on one line, with single spaces and no control characters. */
export function collapseSpaces(text: string): string {
  return withoutColours(text)
    .replace(/[\s\p{Cc}\u200b]{2,}|[^\S ]|[\p{Cc}\u200b]/gu, ' ')
    .trim();
}

export function splitAtSpaces(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

/** A cue's text without its tags, and with its entities resolved. */
export function plainCueText(markup: string): string {
  const bare = markup.replace(RUBY_READING, '').replace(TAG, (tag) => (/^<br/i.test(tag) ? ' ' : ''));
  return collapseSpaces(decodeHTMLStrict(bare));
}

/** Makes text safe as one line of a WebVTT cue. */
export function escapeCueText(text: string): string {
  return collapseSpaces(text)
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replaceAll('{\\', '&#123;\\');
}
