import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Span } from '../../src/core/time.ts';
import type { Sentence } from '../../src/core/transcript.ts';
import { scoredStarts } from '../../src/evaluation/boundaries.ts';
import { readLabelledFolder } from '../../src/evaluation/labelled-episodes.ts';
import { writeFileAtomic } from '../../src/files/atomic.ts';
import { Runtime } from '../../src/nn/runtime.ts';
import { readTranscript } from '../../src/transcripts/read.ts';
import { execute } from '../support/measure.ts';
import { pythonWith } from '../support/python.ts';

const REPOSITORY = 'rhasspy/piper-voices';
const VOICES = [
  'en/en_US/john/medium/en_US-john-medium.onnx',
  'en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx',
];
const COUNT = 10;
const SECONDS = 15 * 60;

/** The opening of a real episode. */
export interface Conversation {
  name: string;
  sentences: Sentence[];
  boundaries: number[];
}

/** The openings that hold the most chapters, of the episodes under `folder` that name their speakers. */
export async function chooseConversations(folder: string): Promise<Conversation[]> {
  const conversations: Conversation[] = [];
  for (const { name, transcript, chapters } of await readLabelledFolder(folder)) {
    if (!transcript || !(await readFile(transcript, 'utf8')).includes('<v ')) continue;
    conversations.push({
      name: basename(name),
      sentences: (await readTranscript(transcript)).sentences.filter(({ end }) => end <= SECONDS),
      boundaries: scoredStarts(chapters.map(({ start }) => start)).filter((start) => start < SECONDS - 30),
    });
  }
  return conversations
    .sort((left, right) => right.boundaries.length - left.boundaries.length)
    .slice(0, COUNT);
}

async function downloadVoice(voice: string): Promise<string> {
  const runtime = new Runtime();
  await runtime.file(REPOSITORY, `${voice}.json`, {});
  return runtime.file(REPOSITORY, voice, {});
}

/** Has Piper speak the sentences back to back, unless an earlier run did. The voice changes with the speaker. */
export async function speak(
  { name, sentences }: Conversation,
  folder: string,
): Promise<{ audio: string; spans: Span[] }> {
  const [audio, times, job] = ['wav', 'json', 'job'].map((extension) =>
    join(folder, `${name}.${extension}`),
  ) as [string, string, string];
  if (!existsSync(times)) {
    console.error(`Speaking ${name}`);
    let turns = 0;
    const lines = sentences.map(({ text, speaker }, index) => {
      if (speaker !== sentences[index - 1]?.speaker) turns++;
      return { text, voice: turns % VOICES.length };
    });
    await writeFileAtomic(
      job,
      JSON.stringify({ voices: await Promise.all(VOICES.map(downloadVoice)), lines, output: audio }),
    );
    const { stdout } = await execute([
      await pythonWith('piper-tts'),
      join(import.meta.dirname, 'speak.py'),
      job,
    ]);
    await writeFileAtomic(times, stdout);
    await rm(job);
  }
  return { audio, spans: JSON.parse(await readFile(times, 'utf8')) };
}
