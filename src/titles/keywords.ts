import { sigmoid, sum } from '../core/statistics.ts';
import { dot } from '../nn/tensor.ts';
import { best, Counts } from './counts.ts';
import type { Passage, TaggedEpisode } from './passages.ts';
import { isCapitalised, isMark, Tag } from './tokens.ts';
import { type Features, type Forest, forestLogit, UNKNOWN } from './trees.ts';

/** For each stem, the probability that the show's makers would put it in the chapter's title. */
export type Keywords = ReadonlyMap<string, number>;

/** How many of a chapter's words are weighed, by how much it dwells on them and how early it says them. */
const WORDS_WEIGHED = 60;
/** The rarity of a word that the lexicon lacks. */
const RAREST = 9;
/** Tokens at the end of a chapter that may already announce the next one. */
const LEAD_IN = 40;

/** One time that a word is said. */
interface Mention {
  /** In tokens from the chapter's start. */
  position: number;
  tag: Tag;
  text: string;
  /** The tag of the token before. */
  after?: Tag;
  inCompound: boolean;
  /** It stands between marks, as the name of someone spoken to does. */
  setOff: boolean;
  inQuestion: boolean;
  /** It shortly follows "about", as topics do when they are announced. */
  announced: boolean;
  /** The cosine between its sentence and the chapter. */
  centrality: number;
}

function mentionsIn({ lines, centre }: Passage): Map<string, Mention[]> {
  const mentions = new Map<string, Mention[]>();
  let position = 0;
  for (const { tokens, stems, vector } of lines) {
    const centrality = dot(vector, centre);
    const inQuestion = tokens.at(-1)!.tag === Tag.asks;
    let announcedUntil = -1;
    tokens.forEach(({ tag, text, key }, index) => {
      const stem = stems[index];
      if (key === 'about') announcedUntil = index + 5;
      if (stem === undefined) return;
      if (!mentions.has(stem)) mentions.set(stem, []);
      mentions.get(stem)!.push({
        position: position + index,
        tag,
        text,
        after: tokens[index - 1]?.tag,
        inCompound: stems[index - 1] !== undefined || stems[index + 1] !== undefined,
        setOff: [tokens[index - 1], tokens[index + 1]].every((other) => !other || isMark(other)),
        inQuestion,
        announced: index <= announcedUntil,
        centrality,
      });
    });
    position += tokens.length;
  }
  return mentions;
}

/** Where and how a chapter says a word. */
function usageFeatures(mentions: Mention[], length: number): Features {
  const count = (test: (mention: Mention) => boolean): number => mentions.filter(test).length;
  const share = (tags: string): number => count(({ tag }) => tags.includes(tag)) / mentions.length;
  const centralities = mentions.map(({ centrality }) => centrality);
  const first = mentions[0]!;
  return {
    count: mentions.length,
    density: mentions.length / length,
    chapterLength: length,
    first: first.position,
    firstShare: first.position / length,
    second: mentions[1]?.position ?? 1e5,
    lastShare: mentions.at(-1)!.position / length,
    earliness: sum(mentions.map(({ position }) => Math.exp(-position / 150))),
    spread: new Set(mentions.map(({ position }) => Math.floor((6 * position) / length))).size,
    firstQuestion: mentions.find(({ inQuestion }) => inQuestion)?.position ?? 1e5,
    firstAnnounced: mentions.find(({ announced }) => announced)?.position ?? 1e5,
    nameShare: count(({ text }) => isCapitalised(text)) / mentions.length,
    nounShare: share('NML'),
    compoundShare: count(({ inCompound }) => inCompound) / mentions.length,
    setOffShare: count(({ setOff }) => setOff) / mentions.length,
    linkedShare: count(({ after = '_' }) => 'OI'.includes(after)) / mentions.length,
    definiteShare: count(({ after }) => after === Tag.definite) / mentions.length,
    letters: first.text.length,
    firstCentrality: first.centrality,
    meanCentrality: sum(centralities) / mentions.length,
    mostCentrality: centralities.reduce((most, value) => Math.max(most, value)),
  };
}

/** For each chapter, the stems that its title could hold, and what speaks for each. */
export function describeKeywords({ passages, lexicon }: TaggedEpisode): Map<string, Features>[] {
  const episodeLength = sum(passages.map(({ length }) => length));
  const episodeCounts = new Counts();
  for (const { stems } of passages) for (const [stem, count] of stems) episodeCounts.add(stem, count);
  const chapterCounts = Counts.of(passages.flatMap(({ stems }) => [...stems.keys()]));
  const saidBefore = new Counts();

  return passages.map((passage, index) => {
    const previous = passages[index - 1];
    const leadIn = new Set(
      previous?.lines
        .slice(-5)
        .flatMap(({ stems }) => stems)
        .slice(-LEAD_IN),
    );
    const words = [...mentionsIn(passage)].map(([stem, mentions]) => {
      const rarity = lexicon ? Math.min(lexicon.rarity(stem), RAREST) : Math.min(stem.length, RAREST) / 2;
      const elsewhere = episodeCounts.count(stem) - mentions.length;
      // The rest of the episode shows how often the word comes up by chance; the lexicon stands in for it.
      const chance = (elsewhere + 3 * Math.exp(-rarity) + 0.1) / (episodeLength - passage.length + 2000);
      const keyness = mentions.length * Math.log(mentions.length / (passage.length * chance));
      const promise =
        (Math.sqrt(mentions.length) + 2 * Math.exp(-mentions[0]!.position / 100)) * (1 + rarity);
      return { stem, mentions, rarity, elsewhere, keyness, promise };
    });

    const weighed = best(words, WORDS_WEIGHED, ({ promise, keyness }) => promise + keyness);
    const mostKeyness = Math.max(1, ...weighed.map(({ keyness }) => keyness));
    const mostCount = Math.max(...weighed.map(({ mentions }) => mentions.length));
    const described = weighed.map(({ stem, mentions, rarity, elsewhere, keyness }, rank) => {
      const features = Object.assign(usageFeatures(mentions, passage.length), {
        rank,
        keyness,
        relativeKeyness: keyness / mostKeyness,
        relativeCount: mentions.length / mostCount,
        rarity: lexicon ? rarity : UNKNOWN,
        weight: lexicon ? mentions.length * rarity : UNKNOWN,
        titleRate: lexicon ? (lexicon.titleRate(stem) ?? -1) : UNKNOWN,
        elsewhere: elsewhere / (episodeLength - passage.length + 1),
        ownShare: mentions.length / (mentions.length + elsewhere),
        otherChapters: (chapterCounts.count(stem) - 1) / passages.length,
        saidBefore: saidBefore.count(stem),
        inPrevious: previous?.stems.count(stem) ?? 0,
        inNext: passages[index + 1]?.stems.count(stem) ?? 0,
        inLeadIn: Number(leadIn.has(stem)),
        chapters: passages.length,
      });
      return [stem, features] as const;
    });
    for (const [stem, count] of passage.stems) saidBefore.add(stem, count);
    return new Map(described);
  });
}

export function weighKeywords(episode: TaggedEpisode, forest: Forest): Keywords[] {
  return describeKeywords(episode).map(
    (words) => new Map([...words].map(([stem, features]) => [stem, sigmoid(forestLogit(forest, features))])),
  );
}
