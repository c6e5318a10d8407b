// Bulletins of reports and briefs, cut from news stories. Their items are far shorter and more distinct than a podcast's.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Random } from '../../src/core/random.ts';
import { layOut, type Piece } from '../../src/papers/joining/write.ts';
import type { Chapterer } from '../../src/pipeline/chapterer.ts';
import { readTranscript } from '../../src/transcripts/read.ts';
import type { ScoredEpisode } from './corpus.ts';

interface Story {
  id: string;
  title: string;
}

const SILENCE = 0.8;

export async function readStories(folder: string): Promise<Story[]> {
  return JSON.parse(await readFile(join(folder, 'fragments.json'), 'utf8'));
}

/** A story up to the sentence that passes so many seconds. */
export async function cutStory({ id, title }: Story, seconds: number, folder: string): Promise<Piece> {
  const all = (await readTranscript(join(folder, `${id}.vtt`))).sentences;
  const sentences = all.filter(({ start }) => start < all[0]!.start + seconds);
  const spans = [{ start: Math.max(0, all[0]!.start - 0.2), end: sentences.at(-1)!.end + 0.2 }];
  return { audio: join(folder, `${id}.opus`), title, spans, silence: SILENCE, sentences };
}

/** Bulletins as text, with the stories' headlines as their chapters. */
export async function scoreBulletins(
  stories: readonly Story[],
  folder: string,
  count: number,
  chapterer: Chapterer,
): Promise<ScoredEpisode[]> {
  const random = new Random(1);
  const bulletins: ScoredEpisode[] = [];
  while (bulletins.length < count) {
    const length = (): number => (random.uniform() < 0.5 ? 10 + random.below(20) : 40 + random.below(80));
    const chosen = random.shuffled(stories).slice(0, 5 + random.below(5));
    const { chapters, transcript } = layOut(
      await Promise.all(chosen.map((story) => cutStory(story, length(), folder))),
    );
    const episode = { transcript: { ...transcript, language: 'en' } };
    const scored = await chapterer.score(episode, {});
    // Bulletins share stories, so each is a show, and takes its false items from others.
    const name = `bulletin-${bulletins.length}`;
    bulletins.push({ name, show: name, episode, scored, reference: chapters });
  }
  return bulletins;
}
