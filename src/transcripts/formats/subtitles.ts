import { parseClock } from '../../core/time.ts';
import { type CueBlock, isTimingLine, parseCueBlocks } from '../cue-blocks.ts';
import { plainCueText, splitAtSpaces } from '../markup.ts';
import type { DraftCue, DraftWord, Reading, TranscriptSource } from '../reader.ts';

const VOICE = /<v(?:\.[^\s<>]*)?\s([^<>]*)>/i;
const WORD_TIME = /<(\d[\d:.,]{3,15})>/;
/** Broadcast captions mark a new speaker this way. */
const CHEVRONS = /^(?:>|&gt;){2,3} ?/gm;

function plainLines(markup: string): string {
  return markup.split('\n').map(plainCueText).filter(Boolean).join('\n');
}

/** Reads inline times such as `<00:00:01.469>`. Each times the word that follows it. */
function timedWords(markup: string, text: string): DraftWord[] | undefined {
  const parts = markup.split(WORD_TIME);
  if (parts.length === 1) return undefined;
  const words: DraftWord[] = [];
  for (let index = 0; index < parts.length; index += 2) {
    const start = index > 0 ? parseClock(parts[index - 1]!) : undefined;
    for (const [place, word] of splitAtSpaces(plainLines(parts[index]!)).entries()) {
      words.push({ text: word, start: place === 0 ? start : undefined });
    }
  }
  // Karaoke files time syllables, which are no words.
  return words.length === splitAtSpaces(text).length ? words : undefined;
}

/** One cue for each voice in the block. */
function toCues({ start, end, lines }: CueBlock): DraftCue[] {
  const parts = lines.join('\n').replace(CHEVRONS, '').split(VOICE);
  const cues: DraftCue[] = [];
  for (let index = 0; index < parts.length; index += 2) {
    const speaker = index > 0 ? plainCueText(parts[index - 1]!) : undefined;
    const text = plainLines(parts[index]!);
    cues.push({ start, end, speaker, text, words: timedWords(parts[index]!, text) });
  }
  return cues;
}

/** Whisper's `--highlight_words` shows a cue once for each word, with that word underlined. */
function mergeHighlights(blocks: CueBlock[]): DraftCue[] {
  const cues: (DraftCue & { words: DraftWord[] })[] = [];
  let lastPlace = -1;
  for (const { start, end, lines } of blocks) {
    const markup = lines.join('\n');
    const text = plainLines(markup);
    const underline = markup.search(/(?<=<u> ?)\S/);
    const place = underline < 0 ? -1 : splitAtSpaces(plainLines(`${markup.slice(0, underline)}_`)).length - 1;
    const restarts = place === 0 && lastPlace > 0;
    if (text !== cues.at(-1)?.text || restarts) {
      cues.push({ start, text, words: splitAtSpaces(text).map((word) => ({ text: word })) });
    }
    const cue = cues.at(-1)!;
    cue.end = end;
    const word = cue.words[place];
    if (!word) continue;
    word.start ??= start;
    word.end = end;
    lastPlace = place;
  }
  return cues;
}

function isHighlighted(blocks: CueBlock[]): boolean {
  return (
    blocks.filter(({ lines }) => lines.some((line) => line.includes('<u>'))).length > blocks.length * 0.4
  );
}

/** WebVTT and SRT, which differ only in what a lenient reader skips. */
export function readSubtitles({ lines, name }: TranscriptSource): Reading | undefined {
  const first = lines.findIndex(isTimingLine);
  const header = first < 0 ? lines : lines.slice(0, first);
  const isVtt = header.some((line) => /^\s*WEBVTT\b/i.test(line));
  if (first < 0 && !isVtt) return undefined;
  const blocks = parseCueBlocks(lines, name);
  return {
    cues: isHighlighted(blocks) ? mergeHighlights(blocks) : blocks.flatMap(toCues),
    language: header.find((line) => /^language:/i.test(line))?.split(':')[1],
    namesInText: !isVtt,
  };
}
