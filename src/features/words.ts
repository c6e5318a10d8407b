import type { Episode } from '../core/episode.ts';
import type { Sentence } from '../core/transcript.ts';
import { wordsOf } from '../transcripts/align.ts';

const OPENING_SECONDS = 10;

const known = new WeakMap<Episode, Episode>();

/** The same episode with each word as a sentence, so that every encoder and network can work on words. */
export function asWords<Kind extends Episode>(episode: Kind): Kind {
  if (episode.unit === 'word') return episode;
  // Features are shared by the identity of their episode.
  if (!known.has(episode)) {
    let earliest = 0;
    const sentences = episode.transcript.sentences.flatMap((sentence) =>
      wordsOf(sentence).map(({ text, start, end }): Sentence => {
        earliest = Math.max(earliest, start);
        return { text, start: earliest, end: Math.max(earliest, end), speaker: sentence.speaker };
      }),
    );
    known.set(episode, { ...episode, unit: 'word', transcript: { ...episode.transcript, sentences } });
  }
  return known.get(episode) as Kind;
}

/** An episode's first words sound like any chapter's, and nothing in them says that they start no new one. */
export function withoutOpening({ transcript: { sentences } }: Episode, byWord: Float32Array): Float32Array {
  return byWord.map((probability, word) => (sentences[word]!.start < OPENING_SECONDS ? 0 : probability));
}

/** Chapters start on sentences, so each word's probability goes to the start of a sentence that is nearest to it. */
export function probabilitiesBySentence(
  { transcript: { sentences } }: Episode,
  byWord: Float32Array,
): Float32Array {
  const probabilities = new Float32Array(sentences.length);
  let word = 0;
  sentences.forEach((sentence, index) => {
    const { length } = wordsOf(sentence);
    for (let place = 0; place < length; place++, word++) {
      const nearest = place > length / 2 ? index + 1 : index;
      if (nearest < sentences.length) probabilities[nearest]! += byWord[word]!;
    }
  });
  return probabilities.map((probability) => Math.min(probability, 1));
}

/** A word without the punctuation around it. */
export function bareWord(text: string): string {
  return (
    text
      .replaceAll('’', "'")
      .match(/[\p{L}\p{N}](?:.*[\p{L}\p{M}\p{N}])?/u)?.[0]
      .normalize() ?? ''
  );
}
