// Chapters bulletins of joined news stories from their audio alone. Transcripts are kept in the result cache.
//   --data DIR --bulletins FILE [--speech-model NAME]
// FILE is JSON: for each kind of bulletin, a list of bulletins, each a list of story ids.
import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { readChapters, writeChapters } from '../src/chapters/files.ts';
import type { Chapter } from '../src/core/chapter.ts';
import { mean } from '../src/core/statistics.ts';
import { formatClock } from '../src/core/time.ts';
import type { Sentence } from '../src/core/transcript.ts';
import { boundaryF1 } from '../src/evaluation/boundaries.ts';
import { lowerCaseWords, rougeL } from '../src/evaluation/rouge.ts';
import { layOut, type Piece, writeJoined } from '../src/training/joining/write.ts';
import { parseTranscript, readTranscript } from '../src/transcripts/read.ts';
import { type Fragment, joinAsMp3, readFragments } from './speech/recordings.ts';
import type { Bench } from './support/area.ts';
import { execute, segue } from './support/measure.ts';
import { printTable, type Row } from './support/table.ts';

export const flags = { bulletins: { type: 'string' }, 'speech-model': { type: 'string' } } as const;
export const onRequest = true;

/** Seconds of silence between stories. */
const GAP = 1.3;

interface Bulletin {
  audio: string;
  chapters: Chapter[];
  sentences: Sentence[];
}

interface Score {
  figures: Record<string, number>;
  titles: Row[];
}

/** Writes `audio/NAME.mp3` and `reference/NAME.chapters.json`. A reader's sign-off would give a boundary away. */
async function build(name: string, stories: Fragment[], folder: string, work: string): Promise<Bulletin> {
  const audio = join(work, 'audio', `${name}.mp3`);
  const pieces: Piece[] = [];
  for (const { id, title, duration, signOffStart } of stories) {
    const { sentences } = await readTranscript(join(folder, `${id}.vtt`));
    const spans = [{ start: 0, end: signOffStart ?? duration }];
    pieces.push({ audio: join(folder, `${id}.opus`), title, spans, silence: GAP, sentences });
  }
  if (!existsSync(audio)) {
    const joined = join(work, 'joined.wav');
    await writeJoined(joined, pieces, {});
    await joinAsMp3([{ path: joined }], audio);
    await rm(joined);
  }
  const { chapters, transcript } = layOut(pieces);
  await writeChapters(join(work, 'reference', `${name}.chapters.json`), { chapters }, { force: true });
  return { audio, chapters, sentences: transcript.sentences };
}

/** Two sentences match when they open with the same word, share most others, and lie within half a minute. */
function matches(heard: Sentence, said: Sentence): boolean {
  return (
    Math.abs(heard.start - said.start) < 30 &&
    lowerCaseWords(heard.text)[0] === lowerCaseWords(said.text)[0] &&
    rougeL(said.text, heard.text) >= 0.8
  );
}

async function score(name: string, bulletin: Bulletin, model: string[], work: string): Promise<Score> {
  const path = join(work, 'predicted', `${name}.chapters.json`);
  await execute(segue(bulletin.audio, ...model, '--force', '-o', path));
  const { chapters } = await readChapters(path);
  const { stdout } = await execute(segue('transcribe', bulletin.audio, ...model, '--format', 'json'));
  const errors = parseTranscript(stdout, `${name}.json`).sentences.flatMap((heard) => {
    const said = bulletin.sentences.find((sentence) => matches(heard, sentence));
    return said ? Math.abs(heard.start - said.start) : [];
  });
  const starts = (list: Chapter[]): number[] => list.map(({ start }) => start);
  return {
    figures: {
      Chapters: chapters.length,
      'F1@5': boundaryF1(starts(bulletin.chapters), starts(chapters), 5),
      'F1@15': boundaryF1(starts(bulletin.chapters), starts(chapters), 15),
      'Sentences matched': errors.length / bulletin.sentences.length,
      'Starts within 0.5 s': mean(errors.map((error) => Number(error <= 0.5))),
    },
    titles: chapters.map(({ start, title }): Row => {
      const story = bulletin.chapters.findLast((chapter) => chapter.start <= start + 15)!;
      return {
        Bulletin: name,
        Start: formatClock(start),
        Title: title,
        Story: `${formatClock(story.start)} ${story.title}`,
      };
    }),
  };
}

export async function run({ data, work, flags }: Bench): Promise<void> {
  if (!data || !flags.bulletins) throw new Error('Give --data DIR and --bulletins FILE.');
  const folder = join(data, 'audio/news-stories');
  const fragments = new Map((await readFragments(folder)).map((fragment) => [fragment.id, fragment]));
  const kinds: Record<string, string[][]> = JSON.parse(await readFile(`${flags.bulletins}`, 'utf8'));
  const model = flags['speech-model'] ? ['--speech-model', `${flags['speech-model']}`] : [];

  const results = new Map<string, Score>();
  for (const [kind, bulletins] of Object.entries(kinds)) {
    for (const [index, ids] of bulletins.entries()) {
      const name = `${kind}-${index + 1}`;
      const bulletin = await build(
        name,
        ids.map((id) => fragments.get(id)!),
        folder,
        work,
      );
      results.set(name, await score(name, bulletin, model, work));
    }
  }
  const figures = [...results.values()].map((result) => result.figures);
  const means = Object.keys(figures[0]!).map((column) => [column, mean(figures.map((row) => row[column]!))]);
  printTable('Bulletins of joined stories, from audio alone', [
    ...[...results].map(([name, result]) => ({ Bulletin: name, ...result.figures })),
    { Bulletin: 'Mean', ...Object.fromEntries(means) },
  ]);
  printTable(
    'Their titles',
    [...results.values()].flatMap(({ titles }) => titles),
  );
}
