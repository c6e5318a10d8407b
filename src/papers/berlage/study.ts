import { SegueError } from '../../core/errors.ts';
import { Encoders } from '../../features/encoders.ts';
import { MINILM } from '../../features/sentence-encoder.ts';
import { asWords } from '../../features/words.ts';
import { digest, digestFile } from '../../files/digest.ts';
import { digestWeights } from '../../nn/safetensors.ts';
import { type Weights, withoutPrefix, withPrefix } from '../../nn/tensor.ts';
import { readEncoderWeights } from '../../training/encoder-weights.ts';
import { evenSample, readExamples } from '../../training/examples.ts';
import { PRESETS } from '../../training/presets.ts';
import { soundClips } from '../generator/clips.ts';
import { type Generator, type GeneratorTask, readGenerator } from '../generator/file.ts';
import { findSounds } from '../joining/join.ts';
import { FOLDS, storyFolds } from '../joining/rejoin.ts';
import { encodeRow } from '../segmenting.ts';
import type { Study, StudyOptions } from '../study.ts';
import { type Run, runCell } from './cross-validate.ts';
import { studyGenerator } from './generators.ts';
import { mapsOfClips, mapsOfShow } from './maps.ts';
import { PUBLISHED_ROWS } from './published.ts';
import { writeUp } from './write-up.ts';

/** The share of the shows that train `fpc` and `wc`, and nothing else. */
const TAUGHT_SHARE = 0.25;
const GENERATORS: GeneratorTask[] = ['sec', 'fpc', 'wc'];
const ENCODERS = ['txt', ...GENERATORS];

/** The encoders that are wanted, and what each of them lacks. One that was asked for by name must lack nothing. */
function checkEncoders({ encoders, weights = {}, sounds }: StudyOptions) {
  const wanted = encoders ?? ENCODERS;
  const unknown = [...wanted, ...Object.keys(weights)].find((name) => !ENCODERS.includes(name));
  if (unknown)
    throw new SegueError(
      'usage',
      `This study has no encoder named "${unknown}"; choose from ${ENCODERS.join(', ')}.`,
    );
  const rows = PUBLISHED_ROWS.filter((row) => row.encoders.every((name) => wanted.includes(name)));
  if (rows.length === 0)
    throw new SegueError('usage', `No row of the paper reads only ${wanted.join('+')}; add txt.`);
  const lacks = new Map<string, string>();
  if (!weights.txt) lacks.set('txt', 'txt needs word vectors, as --weights txt=FILE');
  if (!weights.sec && !sounds) lacks.set('sec', 'sec needs ESC-50 or ESC-10, as --sounds FOLDER');
  const named = encoders?.find((name) => lacks.has(name));
  if (named) throw new SegueError('usage', `${lacks.get(named)}; give that, or leave ${named} out.`);
  return { rows, lacks };
}

/** Berlage et al.'s study, on shows whose chapters are the fragments, such as those that `segue join` makes. */
export const berlage: Study = async (folder, options, lab) => {
  const { seeds = 3, trials = 6, epochs, patience, units, weights: files = {} } = options;
  const { runtime, cache, transcriber } = lab.context;
  const { task } = lab;
  if (options.trainOn)
    throw new SegueError('usage', 'This study trains on every other fold; leave out --train-on.');
  const { rows: planned, lacks } = checkEncoders(options);
  const weights: Weights = await readEncoderWeights(Object.keys(files), files, runtime, task);
  for (const sounds of [options.sounds, options.jingles]) if (sounds) await findSounds(sounds);
  const clipFolder = options.clips ?? options.sounds;
  const clips = clipFolder ? await soundClips(clipFolder) : [];

  const shows = (
    await readExamples([folder], transcriber, task, options.encoders, {
      wordTimes: true,
      perShow: options.perShow,
    })
  ).map(asWords);
  const silent = shows.find(({ audio }) => !audio);
  if (silent) for (const name of GENERATORS) lacks.set(name, `${silent.name} has no audio`);
  const rows = planned.map((row) => ({
    ...row,
    obstacle: row.encoders.map((name) => lacks.get(name)).find(Boolean),
    runs: [] as Run[],
  }));
  const runnable = rows.filter(({ obstacle }) => !obstacle);
  if (runnable.length === 0)
    throw new SegueError('input', `No row can run on ${folder}, as ${rows[0]!.obstacle}.`);

  const used = GENERATORS.filter((name) => runnable.some(({ encoders }) => encoders.includes(name)));
  const taught = used.some((name) => name !== 'sec' && !files[name])
    ? evenSample(shows, Math.ceil(TAUGHT_SHARE * shows.length))
    : [];
  const tested = shows.filter((show) => !taught.includes(show));
  const folds = storyFolds(tested);
  const generators: Generator[] = [];
  for (const name of used) {
    const file = files[name];
    const generator = await (file
      ? readGenerator(file, name)
      : studyGenerator(name, { taught, tested }, options, lab));
    generators.push(generator);
    for (const entry of withPrefix(generator.weights, `${name}.`)) weights.set(...entry);
  }

  const contents = [JSON.stringify(PRESETS.berlage)];
  for (const { name, transcript, boundaries, audio } of tested)
    contents.push(JSON.stringify([name, transcript, boundaries, audio && (await digestFile(audio, task))]));
  const data = digest(contents);
  const encoders = new Encoders(runtime, cache, MINILM, weights);
  try {
    for (const row of runnable) {
      const learned = row.encoders.map((name) => digestWeights(withoutPrefix(weights, `${name}.`)));
      for (let seed = 1; seed <= seeds; seed++) {
        for (let fold = 0; fold < FOLDS; fold++) {
          const cell = { encoders: row.encoders, seed, fold, trials, epochs, patience, units };
          const run = async (): Promise<Run> =>
            runCell(cell, folds, await encodeRow(row.encoders, tested, encoders, task), lab);
          row.runs.push(await lab.remember([data, learned, cell], run));
        }
      }
    }
  } finally {
    await encoders.dispose();
  }

  const maps = generators.length ? [await mapsOfShow(tested[0]!, generators, lab)] : [];
  if (generators.length && clips.length) maps.push(await mapsOfClips(clips, generators, lab));
  const given = used.filter((name) => name !== 'sec' && files[name]);
  return writeUp({
    taught,
    folds,
    rows,
    generators,
    given,
    maps,
    settings: { seeds, trials, epochs, patience, units },
  });
};
