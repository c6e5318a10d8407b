import type { ChapterKind } from '../core/chapter.ts';
import type { Task } from '../core/task.ts';
import type { Transcript } from '../core/transcript.ts';
import type { Tensor } from '../nn/tensor.ts';

/** An episode whose chapters need titles. */
export interface TitleRequest {
  transcript: Transcript;
  /** The chapters' starts in seconds, in order. */
  starts: readonly number[];
  /** Show notes or a list of names, so that titles spell them right. */
  hints?: string;
  /** [sentences, 384]: unit-length all-MiniLM-L6-v2 vectors. */
  embeddings: Tensor;
  /** Embeds phrases with the encoder that made `embeddings`. */
  embed(texts: string[]): Promise<Tensor>;
}

export interface ChapterTitle {
  title: string;
  /** Other titles that would fit, best first. */
  alternatives: string[];
  kind?: ChapterKind;
}

/** One title for each start. */
export async function writeTitles(request: TitleRequest, task: Task = {}): Promise<ChapterTitle[]> {
  const { transcript, starts } = request;
  const chapters = starts.map((start, index) =>
    transcript.sentences
      .filter((sentence) => sentence.start >= start && sentence.start < (starts[index + 1] ?? Infinity))
      .map((sentence) => sentence.text.match(/[\p{L}\p{N}'’]+/gu) ?? []),
  );
  const counts = new Map<string, number>();
  for (const word of chapters.flat(2)) counts.set(word, (counts.get(word) ?? 0) + 1);
  const used = new Set<string>();
  return chapters.map((sentences, index) => {
    task.signal?.throwIfAborted();
    const scores = new Map<string, number>();
    for (const words of sentences) {
      for (let at = 0; at + 1 < words.length; at++) {
        const pair = words.slice(at, at + 2);
        if (pair.some((word) => word.length < 5)) continue;
        const phrase = pair.join(' ').replace(/^./u, (letter) => letter.toUpperCase());
        const rarity = 1 / Math.sqrt(Math.max(...pair.map((word) => counts.get(word)!)));
        if (!used.has(phrase)) scores.set(phrase, (scores.get(phrase) ?? 0) + rarity);
      }
    }
    const ranked = [...scores].sort((left, right) => right[1] - left[1]).map(([phrase]) => phrase);
    const [title = `Chapter ${index + 1}`, ...alternatives] = ranked.slice(0, 4);
    used.add(title);
    return { title, alternatives };
  });
}
