import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { formatClock } from '../src/core/time.ts';
import type { Transcript } from '../src/core/transcript.ts';
import { alignText } from '../src/transcripts/align.ts';
import { parseTranscript } from '../src/transcripts/parse.ts';
import { fillTimes } from '../src/transcripts/timing.ts';
import { formatTranscript } from '../src/transcripts/write.ts';
import type { Bench } from './support/area.ts';
import { joinEpisodes } from './support/episodes.ts';
import { compare, segue, timeCall } from './support/measure.ts';
import { printTable, type Row } from './support/table.ts';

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
  const conversions: Row[] = [];
  const alignments: Row[] = [];
  for (const hours of [1, 24]) {
    const transcript = await joinEpisodes(data, hours);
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
