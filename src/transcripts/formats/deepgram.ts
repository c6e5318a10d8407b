import { dig, listAt, stringOf } from '../json-fields.ts';
import type { Reading, TranscriptSource } from '../reader.ts';
import { punctuatedCues } from '../words.ts';
import { findSegments, languageIn, toWords } from './segments.ts';

/** Deepgram's response. Each channel has its own words, and stands for a speaker. */
export function readDeepgram({ json }: TranscriptSource): Reading | undefined {
  const channels = listAt(json, 'results', 'channels');
  if (channels.length === 0) return undefined;
  const cues = channels.flatMap((channel, index) => {
    const spoken = punctuatedCues(
      toWords(listAt(channel, 'alternatives', 0, 'words')),
      stringOf(dig(channel, 'alternatives', 0, 'transcript')),
    );
    if (channels.length === 1) return spoken;
    return spoken.map((cue) => ({
      ...cue,
      speaker: `Channel ${index + 1}${cue.speaker ? ` ${cue.speaker}` : ''}`,
    }));
  });
  if (cues.length === 0)
    return { cues: findSegments(dig(json, 'results')), language: languageIn(channels[0]) };
  return { cues: cues.sort((a, b) => (a.start ?? 0) - (b.start ?? 0)), language: languageIn(channels[0]) };
}
