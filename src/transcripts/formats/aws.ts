import { dig, listAt, speakerOf } from '../json-fields.ts';
import type { Reading, TranscriptSource } from '../reader.ts';
import { cuesFromWords, withSpeakers } from '../words.ts';
import { languageIn, toTurns, toWords } from './segments.ts';

/** AWS Transcribe's result. Older jobs name speakers only in a list of their own, and a channel stands for a speaker. */
export function readAws({ json }: TranscriptSource): Reading | undefined {
  const results = dig(json, 'results');
  const items = listAt(results, 'items');
  if (dig(items, 0, 'alternatives') === undefined) return undefined;
  const language = languageIn(results);
  const turns = toTurns(listAt(results, 'speaker_labels', 'segments'));
  const channels = listAt(results, 'channel_labels', 'channels');
  if (turns.length > 0 || channels.length < 2)
    return { cues: cuesFromWords(withSpeakers(toWords(items), turns)), language };
  const cues = channels.flatMap((channel) => {
    const speaker = speakerOf(dig(channel, 'channel_label'));
    return cuesFromWords(toWords(listAt(channel, 'items'))).map((cue) => ({ ...cue, speaker }));
  });
  return { cues: cues.sort((a, b) => (a.start ?? 0) - (b.start ?? 0)), language };
}
