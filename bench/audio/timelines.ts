// How well transcripts of three kinds are fitted to real speech that has, or has not, been edited.
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { listen, type SpeechActivity } from '../../src/audio/activity.ts';
import { decodeAudio, SAMPLE_RATE } from '../../src/audio/decode.ts';
import { fitToSpeech } from '../../src/audio/fit-transcript.ts';
import { mean } from '../../src/core/statistics.ts';
import type { Cue, Sentence, Word } from '../../src/core/transcript.ts';
import { toSentences } from '../../src/transcripts/sentences.ts';
import type { Row } from '../support/table.ts';

/** Stories are joined into episodes of about a quarter of an hour. */
const STORIES_AN_EPISODE = 3;
const ADVERT_SECONDS = 30;

interface TimedEpisode {
  samples: Float32Array;
  words: Word[];
}

interface Edit {
  activity: SpeechActivity;
  /** Where a moment of the transcript lies in the edited audio; absent for another episode's audio. */
  move?: (time: number) => number;
}

async function readEpisode(stems: string[]): Promise<TimedEpisode> {
  const blocks: Buffer[] = [];
  const words: Word[] = [];
  for (const stem of stems) {
    const offset = blocks.reduce((bytes, block) => bytes + block.length, 0) / 4 / SAMPLE_RATE;
    const rows: [string, number, number][] = JSON.parse(await readFile(`${stem}.words.json`, 'utf8')).words;
    words.push(...rows.map(([text, start, end]) => ({ text, start: start + offset, end: end + offset })));
    for await (const block of decodeAudio(`${stem}.opus`)) blocks.push(Buffer.from(block.buffer));
  }
  return { samples: new Float32Array(Buffer.concat(blocks).buffer), words };
}

async function hear(...parts: Float32Array[]): Promise<SpeechActivity> {
  const step = 4 * SAMPLE_RATE;
  const blocks = parts.flatMap((part) =>
    Array.from({ length: Math.ceil(part.length / step) }, (_, index) =>
      part.subarray(index * step, (index + 1) * step),
    ),
  );
  let activity: SpeechActivity = { duration: 0, spans: [] };
  for await (const heard of listen(blocks)) activity = heard;
  return activity;
}

/** Cues of `length` words that each last until the next one starts. */
export function gaplessCues(words: Word[], length: number, round: (time: number) => number): Cue[] {
  return Array.from({ length: Math.ceil(words.length / length) }, (_, index) => {
    const own = words.slice(index * length, (index + 1) * length);
    const end = words[(index + 1) * length]?.start ?? own.at(-1)!.end;
    return { start: round(own[0]!.start), end: round(end), text: own.map(({ text }) => text).join(' ') };
  });
}

const TRANSCRIPTS: Record<string, (words: Word[]) => Cue[]> = {
  'Timed words': (words) => words,
  'Captions with no gaps': (words) => gaplessCues(words, 9, (time) => time),
  'Paragraphs, whole seconds': (words) => gaplessCues(words, 70, Math.floor),
};

async function editsOf({ samples, words }: TimedEpisode, other: TimedEpisode): Promise<Record<string, Edit>> {
  const sentences = toSentences(words);
  const middle = sentences.length >> 1;
  const splice = (sentences[middle - 1]!.end + sentences[middle]!.start) / 2;
  const [before, after] = [samples.subarray(0, splice * SAMPLE_RATE), samples.subarray(splice * SAMPLE_RATE)];
  const advert = other.samples.subarray(60 * SAMPLE_RATE, (60 + ADVERT_SECONDS) * SAMPLE_RATE);
  const sameLength = [other.samples, other.samples].map((part, index) =>
    part.subarray(0, Math.max(0, samples.length - index * part.length)),
  );
  return {
    Unchanged: { activity: await hear(samples), move: (time) => time },
    'Advert first': { activity: await hear(advert, samples), move: (time) => time + ADVERT_SECONDS },
    'Advert midway': {
      activity: await hear(before, advert, after),
      move: (time) => (time < splice ? time : time + ADVERT_SECONDS),
    },
    'Another episode, same length': { activity: await hear(...sameLength) },
  };
}

/** The share of the sentences that start within half a second of their true time. */
function shareOnTime(sentences: Sentence[], truth: Sentence[], move: (time: number) => number): number {
  const onTime = truth.map(({ text, start }) => {
    const namesakes = sentences.filter((sentence) => sentence.text === text);
    return Number(namesakes.some((sentence) => Math.abs(sentence.start - move(start)) <= 0.5));
  });
  return mean(onTime);
}

function tryFit(
  sentences: Sentence[],
  activity: SpeechActivity,
): { fitted: Sentence[]; told: boolean; isProven: boolean } {
  let told = false;
  const onWarning = (): void => {
    told = true;
  };
  try {
    const { transcript, isProven } = fitToSpeech({ sentences, duration: 0 }, activity, 'audio', {
      onWarning,
    });
    return { fitted: transcript.sentences, told, isProven };
  } catch {
    return { fitted: [], told: true, isProven: false };
  }
}

/** `folder` holds `<story>.opus` and `<story>.words.json`; the last `count` episodes' worth are used. */
export async function timelineRows(folder: string, count: number): Promise<Row[]> {
  const names = (await readdir(folder)).filter((name) => name.endsWith('.opus')).sort();
  const stems = names.slice(-count * STORIES_AN_EPISODE).map((name) => join(folder, name.slice(0, -5)));
  const episodes: TimedEpisode[] = [];
  while (stems.length > 0) episodes.push(await readEpisode(stems.splice(0, STORIES_AN_EPISODE)));

  const results = new Map<string, { told: boolean; isProven: boolean; before?: number; after?: number }[]>();
  for (const [index, episode] of episodes.entries()) {
    const truth = toSentences(episode.words);
    const edits = await editsOf(episode, episodes[(index + 1) % episodes.length]!);
    for (const [kind, toCues] of Object.entries(TRANSCRIPTS)) {
      const sentences = toSentences(toCues(episode.words));
      const comparable = truth.filter(({ text }) => sentences.some((sentence) => sentence.text === text));
      for (const [name, { activity, move }] of Object.entries(edits)) {
        const { fitted, told, isProven } = tryFit(sentences, activity);
        const [before, after] = move
          ? [sentences, fitted].map((list) => shareOnTime(list, comparable, move))
          : [];
        results.set(`${kind}\n${name}`, [
          ...(results.get(`${kind}\n${name}`) ?? []),
          { told, isProven, before, after },
        ]);
      }
    }
  }
  return [...results].map(([key, trials]) => {
    const average = (field: 'before' | 'after'): number | undefined =>
      trials[0]![field] === undefined ? undefined : mean(trials.map((trial) => trial[field]!));
    return {
      Transcript: key.split('\n')[0],
      Audio: key.split('\n')[1],
      'Proven by pauses': `${trials.filter(({ isProven }) => isProven).length} of ${trials.length}`,
      'Mismatch reported': `${trials.filter(({ told }) => told).length} of ${trials.length}`,
      'Starts within 0.5 s, as given': average('before'),
      'After fitting': average('after'),
    };
  });
}
