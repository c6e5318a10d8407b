import type { ChapterKind } from '../../src/core/chapter.ts';

const KIND_TITLES: Record<ChapterKind, RegExp> = {
  advert:
    /^\W*(?:ads?(?: breaks?)?(?: \d)?\W*$|ad ?[:–-] |advert(?:isement)?s?\b|sponsor(?:s|ed)?\b|werbung\b)|\bat \w+\.com\W*$/i,
  intro:
    /^\W*(?:intro|introduction|introductory remarks|cold open|opening|welcome|start|today.s top stories)(?: (?:&|and) intro)?\W*$/i,
  credits:
    /^\W*(?:outro|credits)\b|^\W*(?:conclusion|closing(?: remarks| comments)?|wrapping up|wrap.up)\W*$/i,
};

/** The kind of chapter that a maker's title names. */
export function kindOfTitle(title: string): ChapterKind | undefined {
  return (Object.keys(KIND_TITLES) as ChapterKind[]).find((kind) => KIND_TITLES[kind].test(title));
}
