import type { ParseOptions } from '../core/text.ts';
import type { Transcript } from '../core/transcript.ts';
import { type ReadOptions, readText } from '../files/text.ts';
import { parseTranscript } from './parse.ts';

/** Reads a transcript file of any known kind. */
export async function readTranscript(
  path: string,
  options?: ReadOptions & ParseOptions,
): Promise<Transcript> {
  return parseTranscript(await readText(path, options), path, options);
}
