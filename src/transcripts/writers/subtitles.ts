import { formatClock } from '../../core/time.ts';
import type { Sentence } from '../../core/transcript.ts';
import { collapseSpaces, escapeCueText } from '../markup.ts';
import { spelledWords } from './words.ts';

function clock(seconds: number, milliseconds: '.' | ','): string {
  return formatClock(seconds, { hours: true, milliseconds });
}

/** Players drop a cue that has no length. */
function timing({ start, end }: Sentence, separator: '.' | ','): string {
  return `${clock(start, separator)} --> ${clock(Math.max(end, start + 0.001), separator)}`;
}

/** Inline times must rise, and lie inside their cue. */
function withWordTimes(sentence: Sentence): string {
  let latest = sentence.start;
  const words = spelledWords(sentence)?.map(({ text, start }) => {
    if (start <= latest || start >= sentence.end) return escapeCueText(text);
    latest = start;
    return `<${clock(start, '.')}>${escapeCueText(text)}`;
  });
  return words?.join(' ') ?? escapeCueText(sentence.text);
}

/** WebVTT, with a cue for each sentence and its speaker as the cue's voice. */
export function writeVtt(sentences: Sentence[], words = false): string {
  const cues = sentences.map((sentence) => {
    const voice = sentence.speaker ? `<v ${escapeCueText(sentence.speaker)}>` : '';
    const text = words ? withWordTimes(sentence) : escapeCueText(sentence.text);
    return `\n${timing(sentence, '.')}\n${voice}${text}\n`;
  });
  return `WEBVTT\n${cues.join('')}`;
}

/** SRT, with `Name:` where the speaker changes, as podcast apps expect. */
export function writeSrt(sentences: Sentence[]): string {
  const cues = sentences.map((sentence, index) => {
    const { speaker, text } = sentence;
    const label = speaker && speaker !== sentences[index - 1]?.speaker ? `${speaker}: ` : '';
    // SRT has no escapes. A space of no width keeps text from passing for a cue's times.
    const line = collapseSpaces(label + text).replace(/^(?=-?\d.{0,30}[>→])/, '\u200b');
    return `${index + 1}\n${timing(sentence, ',')}\n${line}\n`;
  });
  return cues.join('\n');
}
