import { withClosedEnds } from '../../core/chapter-list.ts';
import { median } from '../../core/statistics.ts';
import { formatClock } from '../../core/time.ts';
import { type CueBlock, parseCueBlocks } from '../../transcripts/cue-blocks.ts';
import { escapeCueText, plainCueText } from '../../transcripts/markup.ts';
import { type ChapterFormat, type ChapterReader, isTranscript, joinLines } from '../format.ts';

/** Captions name their speakers, or come every few seconds. SRT is seldom anything else, so long text is enough. */
function areCaptions(cues: CueBlock[], isSrt: boolean): boolean {
  if (cues.some(({ lines }) => lines.some((line) => /<v[ .]|<\d\d:\d\d/.test(line)))) return true;
  const seconds = cues.map(({ start, end }) => end - start);
  const words = cues.map(({ lines }) => lines.join(' ').split(' ').length);
  const arePhrases = cues.length > 20 && median(seconds) < 15 && median(words) >= 5;
  return arePhrases || (isSrt && median(words) >= 12);
}

/** WebVTT with a cue for each chapter. SRT is read too. */
export const vtt: ChapterFormat & ChapterReader = {
  name: 'vtt',
  description: 'WebVTT chapters',
  extension: '.vtt',
  mediaType: 'text/vtt',
  read(text, name) {
    if (!/^ *WEBVTT(?:$| -)/im.test(text) && !/^\s*(WEBVTT|\d+\s+[\d:.,]+ *--> *[\d:.,]+ *\n)/i.test(text))
      return undefined;
    const cues = parseCueBlocks(text.split('\n'), name);
    if (areCaptions(cues, !/WEBVTT/i.test(text))) throw isTranscript(name);
    return {
      chapters: cues.map(({ start, end, lines }) => ({ start, end, title: plainCueText(lines.join(' ')) })),
    };
  },
  write(list, options) {
    const clock = (seconds: number): string => formatClock(seconds, { hours: true, milliseconds: '.' });
    const cues = withClosedEnds(list, options).flatMap(({ start, end, title }, index) => [
      '',
      String(index + 1),
      `${clock(start)} --> ${clock(end)}`,
      escapeCueText(title),
    ]);
    return joinLines(['WEBVTT', ...cues]);
  },
};
