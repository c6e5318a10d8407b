// Chapters from a transcript, through the command and the API, and sentence embedding beside its peer.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MINILM, SentenceEncoder } from '../src/features/sentence-encoder.ts';
import { TextModel } from '../src/features/text-model.ts';
import { Segue } from '../src/index.ts';
import { Runtime } from '../src/nn/runtime.ts';
import { formatTranscript } from '../src/transcripts/write.ts';
import type { Bench } from './support/area.ts';
import { joinEpisodes } from './support/episodes.ts';
import { compare, execute, root, segue, timeCall } from './support/measure.ts';
import { pythonWith } from './support/python.ts';
import { printTable, type Row } from './support/table.ts';

const HOURS = { '1 minute': 1 / 60, '1 hour': 1, '10 hours': 10 };

async function timeChapters({ data, runs, work }: Bench): Promise<void> {
  const rows: Row[] = [];
  const loaded = await Segue.load({ cache: false });
  for (const [length, hours] of Object.entries(HOURS)) {
    const path = join(work, 'episode.vtt');
    await writeFile(path, formatTranscript(await joinEpisodes(data, hours), 'vtt'));
    await execute(segue(path));
    const repeats = runs ?? (hours > 1 ? 1 : 5);
    const commands = { first: segue(path, '--no-cache'), again: segue(path, '--detail', 'fine') };
    const { first, again } = await compare(commands, repeats);
    rows.push({
      Transcript: length,
      'Command, s': first.seconds,
      'Peak MB': first.megabytes,
      'Again with another `--detail`, s': again.seconds,
      'API, models loaded, s': await timeCall(() => loaded.chapters(path), repeats),
    });
  }
  await loaded.dispose();
  printTable('Chapters from a transcript', rows);
}

async function timeEmbedding({ data, work }: Bench): Promise<void> {
  const texts = (await joinEpisodes(data, 2)).sentences.map(({ text }) => text);
  const path = join(work, 'sentences.txt');
  await writeFile(path, texts.join('\n'));
  const runtime = new Runtime();
  const encoder = await SentenceEncoder.load(runtime, await TextModel.load(runtime, MINILM, {}), {});
  const own = await timeCall(() => encoder.embed(texts));
  await encoder.dispose();
  const python = await pythonWith('sentence-transformers');
  const peer = Number((await execute([python, join(root, 'bench/chapters/embed.py'), MINILM, path])).stdout);
  printTable(`Embedding ${texts.length} sentences with all-MiniLM-L6-v2`, [
    { 'Segue, s': own, 'sentence-transformers, s': peer, 'Times as fast': peer / own },
  ]);
}

export async function run(bench: Bench): Promise<void> {
  await timeChapters(bench);
  await timeEmbedding(bench);
}
