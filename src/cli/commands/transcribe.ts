import { stat } from 'node:fs/promises';
import type { Command } from 'commander';
import type { Chapter } from '../../core/chapter.ts';
import { SegueError } from '../../core/errors.ts';
import { CHAPTER_OPTIONS } from '../../core/options.ts';
import type { Transcript } from '../../core/transcript.ts';
import { checkReplacing, writeFileAtomic } from '../../files/atomic.ts';
import { isMediaPath } from '../../files/episodes.ts';
import { checkWritable } from '../../files/folders.ts';
import { withLock } from '../../files/lock.ts';
import { readText } from '../../files/text.ts';
import type { SegueOptions } from '../../pipeline/options.ts';
import { segueOptions, withModelFlags } from '../flags.ts';
import { withOptionFlags } from '../option-flags.ts';
import { interruption, printResult, printWarning, showProgress } from '../terminal.ts';
import { readSomeChapters } from './chapter-files.ts';

interface Flags extends SegueOptions {
  format?: string;
  output?: string;
  language?: string;
  encoding?: string;
  transcript?: string;
  hints?: string;
  headings?: string;
  words?: boolean;
  force?: boolean;
}

interface Material {
  transcript: Transcript;
  chapters?: Chapter[];
}

async function checkOutput({ output, force }: Flags): Promise<void> {
  if (!output) return;
  await checkWritable(output);
  await checkReplacing(output, force);
}

async function gatherWithModels(input: string, flags: Flags, needsChapters: boolean): Promise<Material> {
  const { Segue } = await import('../../pipeline/segue.ts');
  const segue = await Segue.load(segueOptions(flags));
  try {
    const options = {
      // A transcript beside the audio may be the very file that this command is about to replace.
      transcript: flags.transcript ?? (false as const),
      language: flags.language,
      encoding: flags.encoding,
      hints:
        flags.hints && (await readText(flags.hints, { encoding: flags.encoding, onWarning: printWarning })),
      signal: interruption.signal,
      onProgress: showProgress,
    };
    const result = await (needsChapters ? segue.chapters(input, options) : segue.transcribe(input, options));
    result.warnings.forEach(printWarning);
    return result;
  } finally {
    await segue.dispose();
  }
}

async function gather(input: string, flags: Flags, needsChapters: boolean): Promise<Material> {
  if (needsChapters || flags.transcript || isMediaPath(input))
    return gatherWithModels(input, flags, needsChapters);
  const { readTranscript } = await import('../../transcripts/read.ts');
  try {
    return { transcript: await readTranscript(input, { encoding: flags.encoding, onWarning: printWarning }) };
  } catch (error) {
    // It may be media under an unusual name. If not, the same error comes back. A pipe can't be read again.
    if (!(await stat(input).catch(() => undefined))?.isFile()) throw error;
    return gatherWithModels(input, flags, false);
  }
}

async function transcribe(input: string, flags: Flags): Promise<void> {
  const { chooseTranscriptFormat, formatTranscript } = await import('../../transcripts/write.ts');
  const { name } = chooseTranscriptFormat(flags.format, flags.output);
  if (flags.headings && name !== 'markdown') {
    throw new SegueError('usage', `The ${name} format has no headings; add --format markdown.`);
  }
  if (flags.output && isMediaPath(flags.output)) {
    throw new SegueError(
      'usage',
      `${flags.output} is the name of a media file; give -o a transcript's name.`,
    );
  }
  await checkOutput(flags);
  const headings = flags.headings
    ? await readSomeChapters(flags.headings, flags, 'leave out --headings to have them made')
    : undefined;
  const { transcript, chapters = headings?.chapters } = await gather(
    input,
    flags,
    name === 'markdown' && !headings,
  );
  const text = formatTranscript(transcript, name, { chapters, words: flags.words });
  if (!flags.output) return printResult(text);
  try {
    // Recognition takes minutes, in which someone may have saved a file there, or the disk filled.
    const { output } = flags;
    await withLock(output, {}, () => writeFileAtomic(output, text, () => checkOutput(flags)));
  } catch (error) {
    printResult(text);
    throw error;
  }
}

export function addTranscribeCommand(program: Command): void {
  const command = program
    .command('transcribe')
    .description('write the transcript of audio, or convert a transcript')
    .argument('<input>', 'audio, video or any transcript')
    .option('--format <name>', 'vtt (default), srt, json, text or markdown')
    .option('-o, --output <file>', 'write here, in the format of its extension')
    .option('--transcript <file>', 'fit this transcript, with or without times, to the audio')
    .option('--language <code>', CHAPTER_OPTIONS.language.help)
    .option('--words', 'time each word, in vtt and json')
    .option('--headings <file>', 'chapters for the headings of markdown (default: new ones)')
    .option('--force', 'replace an existing file');
  withModelFlags(withOptionFlags(command, 'hints', 'encoding')).action(transcribe);
}
