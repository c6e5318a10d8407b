import { parseClock } from '../../core/time.ts';
import { type CueBlock, isTimingLine, parseCueBlocks } from '../cue-blocks.ts';
import { plainCueText } from '../markup.ts';
import type { DraftCue, DraftWord, Reading, Source } from '../reader.ts';
import { takeSpeakerLabels } from '../speakers.ts';

const VOICE = /<v(?:\.[^\s<>]*)?\s([^<>]*)>/i;
const WORD_TIME = /<(\d[\d:.,]{3,15})>/;

/** Splits at inline times such as `<00:00:01.469>`. Only the first word after each is timed. */
function timedWords(markup: string): DraftWord[] | undefined {
  const parts = markup.split(WORD_TIME);
  if (parts.length === 1) return undefined;
  const words: DraftWord[] = [];
  for (let index = 0; index < parts.length; index += 2) {
    const start = index > 0 ? parseClock(parts[index - 1]!) : undefined;
    const texts = plainCueText(parts[index]!).split(' ').filter(Boolean);
    for (const [place, text] of texts.entries()) words.push({ text, start: place === 0 ? start : undefined });
  }
  return words;
}

/** One cue for each voice in the block. Voices after the first share its time out among them. */
function toCues({ start, end, lines }: CueBlock): DraftCue[] {
  const markup = lines.join(' ');
  if (!markup.includes('<')) return [{ start, end, text: plainCueText(markup) }];
  const parts = markup.split(VOICE);
  const cues: DraftCue[] = [];
  for (let index = 0; index < parts.length; index += 2) {
    const part = parts[index]!;
    const speaker = index > 0 ? plainCueText(parts[index - 1]!) : undefined;
    cues.push({ start, end, speaker, text: plainCueText(part), words: timedWords(part) });
  }
  return cues.filter((cue) => cue.text || cue.speaker);
}

/** WebVTT and SRT, which differ only in what a lenient reader skips. */
export function readSubtitles({ lines, name }: Source): Reading | undefined {
  const first = lines.findIndex(isTimingLine);
  if (first < 0) return undefined;
  const language = lines.slice(0, first).find((line) => /^language:/i.test(line));
  const cues = parseCueBlocks(lines, name).flatMap(toCues);
  return { cues: takeSpeakerLabels(cues), language: language?.split(':')[1]?.trim() };
}
