import { existsSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { usableCores } from '../../src/files/cores.ts';
import { Runtime } from '../../src/nn/runtime.ts';
import { whisperAsset } from '../../src/speech/whisper/config.ts';
import { type Command, execute } from '../support/measure.ts';
import { pythonWith } from '../support/python.ts';

const THREADS = String(usableCores());

export const PEER = 'faster-whisper, int8, greedy, batched';

/** The weights that faster-whisper runs in each setup, and how they are stored. */
const SETUPS = {
  fastest: { size: 'base', type: 'int8' },
  /** What a plain `transcribe` does with the hub's copy. */
  defaults: { size: 'base', type: 'float16' },
  /** Stands in for the true text of speech that has none. */
  reference: { size: 'small', type: 'float32' },
};

export type Setup = keyof typeof SETUPS;

async function script(name: string, ...args: string[]): Promise<Command> {
  // faster-whisper passes an argument that PyAV has since dropped.
  const python = await pythonWith('faster-whisper', 'av<17', 'transformers', 'safetensors', 'jiwer');
  return [python, join(import.meta.dirname, name), ...args];
}

/** Segue's own download, converted for CTranslate2. */
async function convertedModel(setup: Setup, work: string): Promise<string> {
  const { size, type } = SETUPS[setup];
  const folder = join(work, `whisper-${size}-${type}`);
  if (existsSync(folder)) return folder;
  const { store } = new Runtime();
  const asset = whisperAsset(size);
  await store.fetch(asset, {});
  await execute(await script('convert.py', join(store.folder, asset.model), `${folder}.draft`, type));
  await rename(`${folder}.draft`, folder);
  return folder;
}

export async function fasterWhisper(audio: string, setup: Setup, work: string): Promise<Command> {
  return script('faster_whisper_peer.py', await convertedModel(setup, work), audio, THREADS, setup);
}

/** whisper.cpp's `whisper-cli`, greedy. Without its timestamps, it skips passages. */
export function whisperCpp(audio: string, program: string, model: string): Command {
  return [program, '-m', model, '-f', audio, '-t', THREADS, ...'-l auto -bs 1 -bo 1 -np'.split(' ')];
}

export async function wordErrorRate(reference: string, transcript: string, work: string): Promise<number> {
  const files = [join(work, 'reference.text'), join(work, 'transcript.text')] as const;
  await Promise.all([writeFile(files[0], reference), writeFile(files[1], transcript)]);
  return Number((await execute(await script('word_errors.py', ...files))).stdout);
}
