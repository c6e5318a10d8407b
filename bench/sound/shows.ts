// Shows that are produced from spoken sentences and sounds that no model trained on, and how they are scored.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { SAMPLE_RATE } from '../../src/audio/decode.ts';
import { toPcm, wavHeader } from '../../src/audio/wav.ts';
import { readChapters, writeChapters } from '../../src/chapters/files.ts';
import { mean } from '../../src/core/statistics.ts';
import { boundaryF1 } from '../../src/evaluation/boundaries.ts';
import { writeFileAtomic } from '../../src/files/atomic.ts';
import { formatTranscript } from '../../src/transcripts/write.ts';
import { type Library, readLibrary } from '../../tools/sound/library.ts';
import type { Production } from '../../tools/sound/studio.ts';
import { joinAsMp3 } from '../speech/recordings.ts';
import { execute, segue } from '../support/measure.ts';
import type { Row } from '../support/table.ts';

/** A show's files, which lie in different folders so that no run finds the others. */
export interface Show {
  audio: string;
  /** What was said, with exact times. */
  script: string;
  reference: string;
}

let library: Promise<Library> | undefined;

/** The music and sounds that training never hears. They are read only if a show has to be produced. */
export function testLibrary(data: string): Promise<Library> {
  library ??= readLibrary('test', join(data, 'audio/esc10'));
  return library;
}

export function showNamed(name: string, work: string): Show {
  return {
    audio: join(work, 'audio', `${name}.mp3`),
    script: join(work, 'scripts', `${name}.vtt`),
    reference: join(work, 'reference', `${name}.chapters.json`),
  };
}

/** Writes a show's files, unless an earlier run did. */
export async function keepShow(name: string, work: string, make: () => Promise<Production>): Promise<Show> {
  const show = showNamed(name, work);
  if (existsSync(show.audio)) return show;
  const { samples, sentences, boundaries } = await make();
  const duration = samples.length / SAMPLE_RATE;
  const chapters = [0, ...boundaries].map((start, index) => ({ start, title: `Part ${index + 1}` }));
  await writeChapters(show.reference, { chapters, duration }, { force: true });
  await writeFileAtomic(show.script, formatTranscript({ sentences, duration }, 'vtt'));
  const wav = join(work, 'produced.wav');
  await writeFileAtomic(wav, [wavHeader(2 * samples.length, SAMPLE_RATE), toPcm(samples)]);
  await joinAsMp3([{ path: wav }], show.audio);
  await rm(wav);
  return show;
}

async function startsIn(path: string): Promise<number[]> {
  return (await readChapters(path)).chapters.map(({ start }) => start);
}

/** F1 at ±5 and ±15 s of the chapters that `segue ARGS` makes, under headings that start with `label`. */
async function scoreRun(
  label: string,
  { reference }: Show,
  args: string[],
  work: string,
): Promise<Record<string, number>> {
  const path = join(work, 'predicted.chapters.json');
  await execute(segue(...args, '--force', '-o', path));
  const [truth, found] = [await startsIn(reference), await startsIn(path)];
  return {
    [`${label}, F1@5`]: boundaryF1(truth, found, 5),
    [`${label}, F1@15`]: boundaryF1(truth, found, 15),
  };
}

/** Scores a show from its audio alone, and from the words recognised in it alone, whose times show its pauses. */
export async function scoreRecognised(
  show: Show,
  flags: string[],
  work: string,
): Promise<Record<string, number>> {
  const heard = join(work, 'heard.json');
  await execute(segue('transcribe', show.audio, ...flags, '--force', '-o', heard));
  return {
    ...(await scoreRun('Recognised text', show, [heard], work)),
    ...(await scoreRun('Audio', show, [show.audio, ...flags], work)),
  };
}

/** Scores a show from its script alone, and from its audio with that script. */
export async function scoreScripted(show: Show, work: string): Promise<Record<string, number>> {
  return {
    ...(await scoreRun('Transcript', show, [show.script], work)),
    ...(await scoreRun('With audio', show, [show.audio, '--transcript', show.script], work)),
  };
}

/** The mean of each column. */
export function meanRow(rows: Record<string, number>[]): Row {
  return Object.fromEntries(
    Object.keys(rows[0]!).map((column) => [column, mean(rows.map((row) => row[column]!))]),
  );
}
