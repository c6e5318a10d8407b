import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { formatTranscript, readTranscript, Segue, train, writeChapters } from '../../../src/index.ts';
import { scratchFolder } from '../../support/cli.ts';

const LENGTH = 60;

function write(path, data) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, data);
}

function npy(rows) {
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (${rows.length}, ${rows[0].length}), }`;
  const opening = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header.padEnd(117)}\n`, 'latin1');
  return Buffer.concat([opening, Buffer.from(Float32Array.from(rows.flat()).buffer)]);
}

/** Every sentence is alike, so only the features can tell where the chapters start. */
async function addEpisode(folder, name, starts) {
  const text = 'Here is another sentence of the talk.';
  const sentences = Array.from({ length: LENGTH }, (_, n) => ({ start: 20 * n, end: 20 * n + 19, text }));
  const path = join(folder, 'shows', `${name}.vtt`);
  write(path, formatTranscript({ sentences, duration: 20 * LENGTH }, 'vtt'));
  const chapters = [0, ...starts].map((sentence) => ({ start: 20 * sentence, title: 'Part' }));
  await writeChapters(join(folder, 'shows', `${name}.chapters.json`), { chapters });
  const rows = (await readTranscript(path)).sentences.map((_, n) => [Number(starts.includes(n)), n % 3]);
  write(join(folder, 'mine', `${name}.npy`), npy(rows));
  return path;
}

test('a folder of .npy features trains a model, which reads it again', async () => {
  const folder = scratchFolder();
  for (let n = 0; n < 10; n++)
    await addEpisode(folder, `${'ab'[n % 2]}/ep.${n >> 1}`, [8 + n, 25 + 2 * n, 52 - n]);
  const model = join(folder, 'mine.safetensors');
  await train([join(folder, 'shows')], {
    output: model,
    encoders: [join(folder, 'mine')],
    epochs: 40,
    threads: 1,
  });

  const segue = await Segue.load({ model, cache: false });
  const unseen = await addEpisode(folder, 'c/ep.0', [13, 40]);
  const { candidates } = await segue.analyse(unseen);
  expect(new Set(candidates.slice(0, 2).map(({ start }) => start))).toEqual(new Set([260, 800]));

  write(join(folder, 'mine/c/ep.0.npy'), npy([[1, 2]]));
  await expect(segue.analyse(unseen)).rejects.toThrow(`1 rows for ${LENGTH} sentences`);
  await expect(segue.analyse(await readTranscript(unseen))).rejects.toThrow('has no features');
  await segue.dispose();
});
