import type { Span } from '../core/time.ts';
import type { Sentence, Transcript } from '../core/transcript.ts';
import { row, type Tensor } from '../nn/tensor.ts';
import { Counts } from './counts.ts';
import type { Language } from './languages/language.ts';
import { loadLanguage } from './languages/load.ts';
import type { Lexicon } from './lexicon.ts';
import { cleanSentences, sentencesByChapter } from './speech.ts';
import { isContent, type Token } from './tokens.ts';
import { blend } from './vectors.ts';

/** An episode and its chapters' starts. */
interface SpokenEpisode {
  /** Without a language, it is taken for English. */
  transcript: Transcript;
  /** In seconds, in order. */
  starts: readonly number[];
  /** Show notes or a list of names, so that titles spell them right. */
  hints?: string;
  /** [sentences, width]: unit vectors, all-MiniLM-L6-v2's for English and the multilingual MiniLM's otherwise. */
  embeddings: Tensor;
}

/** A sentence, tagged. */
export interface Line {
  sentence: Sentence;
  tokens: Token[];
  /** For each token its stem, or nothing if it is no content word. */
  stems: (string | undefined)[];
  vector: Float32Array;
}

/** What was said in one chapter. */
export interface Passage extends Span {
  lines: Line[];
  /** In tokens. */
  length: number;
  stems: Counts;
  /** The unit vector of its overall meaning. */
  centre: Float32Array;
}

/** An episode's passages, and the language in which they are tagged. */
export interface TaggedEpisode {
  passages: Passage[];
  /** ISO 639-1. */
  code: string;
  language: Language;
  /** Only for English and Chinese. */
  lexicon?: Lexicon;
}

/** The meaning of some lines. Long sentences count for more than "Yeah.", up to a point. */
function centreOf(lines: readonly Line[], width: number): Float32Array {
  return blend(
    width,
    lines.map(({ vector, tokens }) => [vector, Math.min(tokens.length, 30)]),
  );
}

function toPassage(span: Span, lines: Line[], embeddings: Tensor): Passage {
  const stems = lines.flatMap((line) => line.stems);
  return {
    ...span,
    lines,
    length: stems.length,
    stems: Counts.of(stems.filter((stem) => stem !== undefined)),
    centre: centreOf(lines, embeddings.dims[1]!),
  };
}

export async function tagEpisode(request: SpokenEpisode, english: Lexicon): Promise<TaggedEpisode> {
  const { transcript, starts, embeddings, hints } = request;
  const { sentences, duration, language: code = 'en' } = transcript;
  const language = await loadLanguage(code, english);

  const spoken = cleanSentences(sentences, code === 'en' ? english : undefined, hints);
  language.tag(spoken);

  const toLine = (place: number): Line => ({
    sentence: sentences[place]!,
    tokens: spoken[place]!,
    stems: spoken[place]!.map((token) => (isContent(token) ? language.stem(token.key) : undefined)),
    vector: row(embeddings, place),
  });
  const passages = sentencesByChapter(sentences, starts).map((places, index) => {
    const lines = places.map(toLine).filter(({ tokens }) => tokens.length > 0);
    return toPassage({ start: starts[index]!, end: starts[index + 1] ?? duration }, lines, embeddings);
  });
  return { passages, code, language, lexicon: language.lexicon };
}
