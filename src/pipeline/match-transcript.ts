import { messageOf, SegueError } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import type { Span } from '../core/time.ts';
import type { Transcript } from '../core/transcript.ts';
import { alignText } from '../transcripts/align.ts';
import { checkFullness, chooseExcerpts, judgeExcerpts } from '../transcripts/belonging.ts';
import type { Recording } from './recording.ts';

/** Recognises the whole recording, or only `excerpts` of it. */
export type Recognise = (excerpts?: Span[]) => Promise<Transcript>;

interface Audio {
  recording: Recording;
  recognise: Recognise;
  /** Each word needs a time. */
  wordTimes?: boolean;
}

/** The speech model can't be had, which is no fault of either file. */
function lacksModel(error: unknown): boolean {
  return error instanceof SegueError && (error.code === 'network' || error.code === 'model');
}

/**
 * Puts a text, which messages call `name`, on the recording's clock. It refuses one that is another recording's,
 * or no transcript at all, and recognises no more of the speech than it takes to tell.
 */
export async function matchTranscript(
  text: Transcript,
  name: string,
  audio: Audio,
  task: Task,
): Promise<Transcript> {
  const { recording, recognise, wordTimes } = audio;
  const lacksTimes = text.untimed || (wordTimes && text.sentences.every(({ words }) => !words));
  // Recognition comes first, since it hears the soundscape on its way.
  const recognised = lacksTimes ? await recognise() : undefined;
  const soundscape = await recording.soundscape();
  checkFullness(text, soundscape.spans, name);
  if (recognised) return alignText(text, recognised, name, task);

  const { fitToSpeech } = await import('../audio/fit-transcript.ts');
  const { transcript, isProven } = fitToSpeech(text, soundscape, recording.path, task);
  const excerpts =
    isProven || text.sentences.length === 0 ? [] : chooseExcerpts(transcript, soundscape.spans);
  if (excerpts.length === 0) return transcript;

  const unchecked = (reason: string): Transcript => {
    const message = `Can't tell whether ${name} belongs to ${recording.path}. ${reason}`;
    task.onWarning?.({ code: 'transcript-unchecked', message });
    return transcript;
  };
  const heard = await recognise(excerpts).catch((error) =>
    lacksModel(error) ? messageOf(error) : Promise.reject(error),
  );
  if (typeof heard === 'string') return unchecked(heard);
  switch (judgeExcerpts(transcript, excerpts, heard)) {
    case 'own':
      return transcript;
    case 'shifted': {
      const message = `${recording.path} has the words of ${name} at other times; times follow the audio.`;
      task.onWarning?.({ code: 'timeline-mismatch', message });
      return alignText(text, await recognise(), name, task);
    }
    case 'unclear':
      return unchecked(
        'Its words were not heard there, but it may be a translation, or in a language that is hard to recognise.',
      );
    case 'foreign': {
      const cause = `${name} doesn't belong to ${recording.path}, as its words are not the ones that are spoken`;
      throw new SegueError('input', `${cause}; give this recording's own transcript, or none.`);
    }
  }
}
