import { SegueError } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import type { Cue, Transcript } from '../core/transcript.ts';
import { readText } from '../files/text.ts';
import { readSubtitles } from './formats/subtitles.ts';
import { toSentences } from './sentences.ts';

/** Reads a transcript from its text. `name` is what messages call it. */
export function parseTranscript(text: string, name: string, _task: Task = {}): Transcript {
  const reading = readSubtitles({ name, lines: text.split(/\r*\n|\r/) });
  if (!reading) throw new SegueError('input', `${name} holds no cues; give a WebVTT or SRT file.`);
  let speaker: string | undefined;
  const cues = reading.cues.map((cue): Cue => {
    speaker = cue.speaker ?? speaker;
    return { start: cue.start!, end: cue.end!, text: cue.text, speaker };
  });
  const sentences = toSentences(cues.filter((cue) => cue.text).sort((a, b) => a.start - b.start));
  return { sentences, duration: sentences.at(-1)?.end ?? 0 };
}

/** Reads a transcript file of any known kind. */
export async function readTranscript(path: string, task?: Task): Promise<Transcript> {
  return parseTranscript(await readText(path), path, task);
}
