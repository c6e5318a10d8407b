// Chapters bulletins of joined news stories from their audio, and from its recognised text alone.
//   --data DIR --bulletins FILE [--produced | --briefs] [--speech-model NAME]
// FILE is JSON: for each kind of bulletin, a list of bulletins, each a list of story ids.
// --produced adds jingles and decoys that no model trained on, which needs Debian's music (docs/internals/sound.md).
// --briefs cuts every other story to between 15 and 30 seconds.
import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { readChapters, writeChapters } from '../src/chapters/files.ts';
import { Random } from '../src/core/random.ts';
import { mean } from '../src/core/statistics.ts';
import { formatClock } from '../src/core/time.ts';
import type { Sentence } from '../src/core/transcript.ts';
import { lowerCaseWords, rougeL } from '../src/evaluation/rouge.ts';
import { writeFileAtomic } from '../src/files/atomic.ts';
import { layOut, type Piece, writeJoined } from '../src/papers/joining/write.ts';
import { parseTranscript } from '../src/transcripts/parse.ts';
import { readTranscript } from '../src/transcripts/read.ts';
import { formatTranscript } from '../src/transcripts/write.ts';
import { produce, type Style, signatureFrom } from '../tools/sound/studio.ts';
import { readTakes, type Take } from '../tools/sound/takes.ts';
import { keepShow, meanRow, type Show, scoreRecognised, showNamed, testLibrary } from './sound/shows.ts';
import { type Fragment, joinAsMp3, readFragments } from './speech/recordings.ts';
import type { Bench } from './support/area.ts';
import { execute, segue } from './support/measure.ts';
import { printTable, type Row } from './support/table.ts';

export const flags = {
  bulletins: { type: 'string' },
  produced: { type: 'boolean' },
  briefs: { type: 'boolean' },
  'speech-model': { type: 'string' },
} as const;
export const onRequest = true;

/** Seconds of silence between stories. */
const GAP = 1.3;
/** Seconds. */
const BRIEF = { shortest: 15, longest: 30 };
const PRODUCED: Style = {
  jingles: 0.85,
  breaks: 1,
  noises: 0.5,
  silences: 1,
  beds: 0.7,
  voices: 2,
  room: -40,
};

/** A story up to its reader's sign-off, which would give a boundary away. */
async function readStory({ id, title, duration, signOffStart }: Fragment, folder: string): Promise<Piece> {
  const end = signOffStart ?? duration;
  const sentences = (await readTranscript(join(folder, `${id}.vtt`))).sentences.filter(
    ({ start }) => start < end,
  );
  return { audio: join(folder, `${id}.opus`), title, spans: [{ start: 0, end }], silence: GAP, sentences };
}

/** A story's first sentences, up to one that ends at a brief's length. */
function toBrief(story: Piece, random: Random): Piece {
  const ends = story.sentences.map(({ end }) => end).filter((end) => end >= BRIEF.shortest);
  const fitting = ends.filter((end) => end <= BRIEF.longest);
  const end = fitting.length > 0 ? fitting[random.below(fitting.length)]! : ends[0]!;
  const sentences = story.sentences.filter((sentence) => sentence.end <= end);
  return { ...story, sentences, spans: [{ start: 0, end }] };
}

async function joinPlainly(name: string, stories: Piece[], work: string): Promise<Show> {
  const show = showNamed(name, work);
  if (!existsSync(show.audio)) {
    const joined = join(work, 'joined.wav');
    await writeJoined(joined, stories, {});
    await joinAsMp3([{ path: joined }], show.audio);
    await rm(joined);
  }
  const { chapters, transcript } = layOut(stories);
  await writeChapters(show.reference, { chapters }, { force: true });
  await writeFileAtomic(show.script, formatTranscript(transcript, 'vtt'));
  return show;
}

/** Every other bulletin has one jingle of its own, and the rest have other music at each story. */
function joinWithSounds(name: string, stories: Piece[], index: number, { data, work }: Bench): Promise<Show> {
  return keepShow(`${name}-produced`, work, async () => {
    const [library, random] = [await testLibrary(data!), new Random(index)];
    const chapters: Take[][] = [];
    for (const { audio, sentences } of stories) chapters.push(await readTakes(audio, sentences));
    const signatures = index % 2 ? undefined : [signatureFrom(library, random)];
    return produce(chapters, { ...PRODUCED, signatures }, library, random);
  });
}

/** Two sentences match when they open with the same word, share most others, and lie within half a minute. */
function matches(heard: Sentence, said: Sentence): boolean {
  return (
    Math.abs(heard.start - said.start) < 30 &&
    lowerCaseWords(heard.text)[0] === lowerCaseWords(said.text)[0] &&
    rougeL(said.text, heard.text) >= 0.8
  );
}

async function scoreTimes({ audio, script }: Show, model: string[]): Promise<Record<string, number>> {
  const { sentences } = await readTranscript(script);
  const { stdout } = await execute(segue('transcribe', audio, ...model, '--format', 'json'));
  const errors = parseTranscript(stdout, 'heard.json').sentences.flatMap((heard) => {
    const said = sentences.find((sentence) => matches(heard, sentence));
    return said ? Math.abs(heard.start - said.start) : [];
  });
  return {
    'Sentences matched': errors.length / sentences.length,
    'Starts within 0.5 s': mean(errors.map((error) => Number(error <= 0.5))),
  };
}

async function listTitles(
  name: string,
  show: Show,
  stories: Piece[],
  model: string[],
  work: string,
): Promise<Row[]> {
  const path = join(work, 'predicted', `${name}.chapters.json`);
  await execute(segue(show.audio, ...model, '--force', '-o', path));
  const { chapters: reference } = await readChapters(show.reference);
  return (await readChapters(path)).chapters.map(({ start, title }) => {
    const story = reference.findLastIndex((chapter) => chapter.start <= start + 15);
    const heading = `${formatClock(reference[story]!.start)} ${stories[story]!.title}`;
    return { Bulletin: name, Start: formatClock(start), Title: title, Story: heading };
  });
}

export async function run(bench: Bench): Promise<void> {
  const { data, work, flags } = bench;
  if (!data || !flags.bulletins) throw new Error('Give --data DIR and --bulletins FILE.');
  const folder = join(data, 'audio/news-stories');
  const fragments = new Map((await readFragments(folder)).map((fragment) => [fragment.id, fragment]));
  const kinds: Record<string, string[][]> = JSON.parse(await readFile(`${flags.bulletins}`, 'utf8'));
  const model = flags['speech-model'] ? ['--speech-model', `${flags['speech-model']}`] : [];

  const [rows, titles]: [Row[], Row[]] = [[], []];
  const all: Record<string, number>[] = [];
  for (const [kind, bulletins] of Object.entries(kinds)) {
    for (const [index, ids] of bulletins.entries()) {
      const name = `${kind}-${index + 1}${flags.briefs ? '-briefs' : ''}`;
      const whole = await Promise.all(ids.map((id) => readStory(fragments.get(id)!, folder)));
      const stories = whole.map((story, place) =>
        flags.briefs && (place + index) % 2 === 0 ? toBrief(story, new Random(all.length, place)) : story,
      );
      const show = await (flags.produced
        ? joinWithSounds(name, stories, all.length, bench)
        : joinPlainly(name, stories, work));
      all.push({ ...(await scoreRecognised(show, model, work)), ...(await scoreTimes(show, model)) });
      rows.push({ Bulletin: name, ...all.at(-1) });
      titles.push(...(await listTitles(name, show, stories, model, work)));
    }
    rows.push({ Bulletin: `Mean of ${kind}`, ...meanRow(all.slice(-bulletins.length)) });
  }
  printTable(`Bulletins of joined stories${flags.produced ? ', with jingles and decoys' : ''}`, [
    ...rows,
    { Bulletin: 'Mean', ...meanRow(all) },
  ]);
  printTable('Their titles', titles);
}
