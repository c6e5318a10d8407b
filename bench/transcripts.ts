import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { formatClock } from '../src/core/time.ts';
import type { Sentence, Transcript } from '../src/core/transcript.ts';
import { findEpisodes } from '../src/files/episodes.ts';
import { alignText } from '../src/transcripts/align.ts';
import { parseTranscript, readTranscript } from '../src/transcripts/read.ts';
import { fillTimes } from '../src/transcripts/timing.ts';
import { formatTranscript } from '../src/transcripts/write.ts';
import type { Bench } from './support/area.ts';
import { compare, root, segue, timeCall } from './support/measure.ts';
import { printTable, type Row } from './support/table.ts';

/** Episodes one after another, to a length of `hours`. */
async function joinEpisodes(paths: string[], hours: number): Promise<Transcript> {
  const sentences: Sentence[] = [];
  for (let index = 0, offset = 0; offset < hours * 3600; index++) {
    const episode = await readTranscript(paths[index % paths.length]!);
    for (const { start, end, text } of episode.sentences) {
      if (offset + end <= hours * 3600) sentences.push({ start: offset + start, end: offset + end, text });
    }
    offset += episode.duration;
  }
  return { sentences, duration: hours * 3600 };
}

function whisperJson({ sentences }: Transcript): string {
  const segments = sentences.map((sentence) => {
    const words = sentence.text
      .split(' ')
      .map((text, index) => ({ text, start: index ? undefined : sentence.start }));
    return {
      ...sentence,
      words: fillTimes(words, sentence.end).map(({ text, ...span }) => ({ word: ` ${text}`, ...span })),
    };
  });
  return JSON.stringify({ segments });
}

const KINDS: Record<string, (transcript: Transcript) => string> = {
  WebVTT: (transcript) => formatTranscript(transcript, 'vtt'),
  'Whisper JSON with words': whisperJson,
  'Timestamped text': ({ sentences }) =>
    sentences.map(({ start, text }) => `[${formatClock(start)}] ${text}\n`).join(''),
};

/** How the cost of converting and of aligning grows with a transcript's length. */
export async function run({ data, runs, work }: Bench): Promise<void> {
  const episodes = await findEpisodes(data ? join(data, 'podcasts/dev') : join(root, 'examples'));
  const paths = episodes.flatMap(({ transcript }) => transcript ?? []);
  const conversions: Row[] = [];
  const alignments: Row[] = [];
  for (const hours of [1, 24]) {
    const transcript = await joinEpisodes(paths, hours);
    for (const [kind, write] of Object.entries(KINDS)) {
      const path = join(work, 'input.txt');
      await writeFile(path, write(transcript));
      const { convert } = await compare({ convert: segue('transcribe', path, '--format', 'srt') }, runs);
      conversions.push({
        Input: kind,
        Hours: hours,
        Seconds: convert.seconds,
        'CPU seconds': convert.cpuSeconds,
        MB: convert.megabytes,
      });
    }
    const text = parseTranscript(formatTranscript(transcript, 'text'));
    alignments.push({ Hours: hours, Seconds: await timeCall(() => alignText(text, transcript), runs) });
  }
  printTable('`segue transcribe` from a transcript to SRT', conversions);
  printTable('Aligning text to a timed transcript', alignments);
}
