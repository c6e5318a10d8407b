import { existsSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { usableCores } from '../../src/files/cores.ts';
import { whisperName } from '../../src/speech/whisper/config.ts';
import { type Command, execute } from '../support/measure.ts';
import { pythonWith } from '../support/python.ts';

const THREADS = String(usableCores());

function python(): Promise<string> {
  return pythonWith('faster-whisper', 'transformers', 'torch', 'jiwer');
}

/** Segue's default weights, converted for CTranslate2 and stored in `type`. */
async function convertedModel(work: string, type: string): Promise<string> {
  const folder = join(work, `whisper-base-${type}`);
  if (existsSync(folder)) return folder;
  const converter = [await python(), '-m', 'ctranslate2.converters.transformers', '--model', whisperName()];
  const options = ['--quantization', type, '--copy_files', 'tokenizer.json', '--force'];
  await execute([...converter, ...options, '--output_dir', `${folder}.draft`]);
  await rename(`${folder}.draft`, folder);
  return folder;
}

/** `fastest` is int8, greedy and batched. `defaults` is what a plain `transcribe` does with the hub's float16 copy. */
export async function fasterWhisper(
  audio: string,
  setup: 'fastest' | 'defaults',
  work: string,
): Promise<Command> {
  const model = await convertedModel(work, setup === 'fastest' ? 'int8' : 'float16');
  return [await python(), join(import.meta.dirname, 'faster_whisper_peer.py'), model, audio, THREADS, setup];
}

/** whisper.cpp's `whisper-cli`, greedy. Without its timestamps, which scoring ignores, it skips passages. */
export function whisperCpp(audio: string, program: string, model: string): Command {
  return [
    program,
    '-m',
    model,
    '-f',
    audio,
    '-t',
    THREADS,
    '-l',
    'auto',
    '-bs',
    '1',
    '-bo',
    '1',

    '-np',
  ];
}

/** For a transcript of several texts in a row, the share of each text's words that it gets wrong. */
export async function wordErrorRates(transcript: string, texts: string[], work: string): Promise<number[]> {
  const files = await Promise.all(
    [transcript, ...texts].map(async (text, index) => {
      const path = join(work, `words-${index}.text`);
      await writeFile(path, text);
      return path;
    }),
  );
  return JSON.parse(
    (await execute([await python(), join(import.meta.dirname, 'word_errors.py'), ...files])).stdout,
  );
}
