import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type DecodeOptions, decodeAudio } from '../../src/audio/decode.ts';
import { root } from './cli.ts';

/** A file of the bundled show, such as `mp3`, `vtt` or `reference.json`. */
export const example = (extension: string) => join(root, `examples/show.${extension}`);

/** The transcript of the show's first 26 seconds, which are quick to analyse. */
export const OPENING = readFileSync(example('vtt'), 'utf8').split(/\n\n[^\n]*\n?00:00:2\d\.\d+ -->/)[0];

/** Runs ffmpeg with `options`, split at spaces, and returns `output`. `input` is a file. */
export function ffmpeg(input: string | undefined, options: string, output: string) {
  const args = [...(input ? ['-i', input] : []), ...options.split(' ').filter(Boolean), output];
  execFileSync('ffmpeg', ['-v', 'error', '-y', ...args]);
  return output;
}

export async function decodeAll(path: string, options?: DecodeOptions) {
  const blocks = [];
  for await (const block of decodeAudio(path, options)) blocks.push(Buffer.from(block.buffer));
  return new Float32Array(new Uint8Array(Buffer.concat(blocks)).buffer);
}
