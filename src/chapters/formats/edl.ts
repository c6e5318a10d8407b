import { checkCount, unreadable, visible } from '../../core/chapter-list.ts';
import { median } from '../../core/statistics.ts';
import type { Task } from '../../core/task.ts';
import { formatClock } from '../../core/time.ts';
import { type ChapterFormat, type ChapterReader, joinLines } from '../format.ts';

const TIMECODE = String.raw`\d\d[:;]\d\d[:;]\d\d[:;.,]\d\d`;
/** An event's last two timecodes are its place on the timeline. */
const EVENT = new RegExp(
  String.raw`^ *\d{1,6}[ \t].{1,120}[ \t](${TIMECODE})[ \t]+(${TIMECODE})[ \t]*$`,
  'm',
);
/** DaVinci Resolve's marker, under its event. */
const MARKER = /\|M:(.*?)(?:\|D:\d+\s*)?$/;
/** Avid's and Premiere's marker, with its own timecode and a colour. */
const LOCATOR = new RegExp(
  String.raw`^\s*\*\s*LOC:\s*(${TIMECODE})\s*(?:(?:RED|GREEN|BLUE|CYAN|MAGENTA|YELLOW|BLACK|WHITE|PINK|ORANGE|PURPLE)\b)?(.*)$`,
  'i',
);
const CLIP = /^\s*\*\s*FROM CLIP NAME:(.*?)(?:\.[a-z][a-z\d]{1,3})?$/i;
const FRAME_RATES = [24, 25, 30, 48, 50, 60, 100];
/** Seconds. Timelines start at ten hours, at one, or at zero, and bars or a countdown may come before that. */
const ORIGINS = [36_000, 3600, 0];
const PRE_ROLL = 120;
/** Seconds. Shorter clips are an edit's cuts, not a programme's items. */
const SHORTEST_ITEM = 30;

interface Mark {
  timecode: string;
  title: string;
}

function findMarks(text: string): { markers: Mark[]; clips: Mark[] } {
  const [markers, clips]: [Mark[], Mark[]] = [[], []];
  let timecode: string | undefined;
  for (const line of text.split('\n').map((written) => written.slice(0, 1000).trimEnd())) {
    timecode = EVENT.exec(line)?.[1] ?? timecode;
    const [locator, marker, clip] = [LOCATOR.exec(line), MARKER.exec(line), CLIP.exec(line)];
    if (marker && timecode) markers.push({ timecode, title: marker[1]! });
    else if (locator) markers.push({ timecode: locator[1]!, title: locator[2]! });
    // Picture and sound each have an event for the same clip.
    else if (clip && timecode && timecode !== clips.at(-1)?.timecode)
      clips.push({ timecode, title: clip[1]! });
  }
  return { markers, clips };
}

/** An EDL doesn't name its frame rate. The lowest that its timecodes allow is wrong by a fraction of a second at most. */
function frameRateOf(text: string): number {
  let highest = /^FCM: *DROP/im.test(text) ? 29 : 0;
  for (const [timecode] of text.matchAll(new RegExp(TIMECODE, 'g')))
    highest = Math.max(highest, Number(timecode.slice(-2)));
  return FRAME_RATES.find((rate) => rate > highest)!;
}

function secondsAt(timecode: string, frameRate: number): number {
  const [hours, minutes, seconds, frames] = timecode.split(/\D/).map(Number) as [
    number,
    number,
    number,
    number,
  ];
  return hours * 3600 + minutes * 60 + seconds + frames / frameRate;
}

/** At the lowest rate, whose frame numbers exist on every timeline, and from one hour, where Resolve's start. */
function timecodeOf(frame: number): string {
  const rate = FRAME_RATES[0]!;
  return `${formatClock(3600 + Math.floor(frame / rate))}:${String(frame % rate).padStart(2, '0')}`;
}

function fitTitle(title: string, task: Task): string {
  const fitted = title.replaceAll('|', '/');
  if (fitted === title) return title;
  task.onWarning?.({
    code: 'title-changed',
    message: `A marker's name has no "|", so one is now "${fitted}".`,
  });
  return fitted;
}

/** Markers in a CMX 3600 edit decision list. Where it has none, long clips are read as the chapters. */
export const edl: ChapterFormat & ChapterReader = {
  name: 'edl',
  description: 'Timeline markers for video editors',
  extension: '.edl',
  mediaType: 'text/plain',
  read(text, name) {
    if (!EVENT.test(text)) return undefined;
    const { markers, clips } = findMarks(text);
    const marks = markers.length > 0 ? markers : clips;
    checkCount(marks.length, name);
    const frameRate = frameRateOf(text);
    const starts = marks.map(({ timecode }) => secondsAt(timecode, frameRate));
    if (marks === clips && median(starts.slice(1).map((start, n) => start - starts[n]!)) < SHORTEST_ITEM) {
      throw unreadable(name, 'it is an EDL of cuts, with no markers', "export the timeline's markers");
    }
    // The first cut may lie before the first marker, and shows better where the timeline starts.
    const first = Math.min(secondsAt(EVENT.exec(text)![1]!, frameRate), ...starts);
    const origin = ORIGINS.find((seconds) => first >= seconds - PRE_ROLL)!;
    return { chapters: marks.map(({ title }, n) => ({ start: Math.max(starts[n]! - origin, 0), title })) };
  },
  write(list, options) {
    const events = visible(list).flatMap(({ start, title }, index) => {
      const frame = Math.round(start * FRAME_RATES[0]!);
      const span = `${timecodeOf(frame)} ${timecodeOf(frame + 1)}`;
      return [
        `${String(index + 1).padStart(3, '0')}  001      V     C        ${span} ${span}  `,
        ` |C:ResolveColorBlue |M:${fitTitle(title, options)} |D:1`,
        '',
      ];
    });
    return joinLines(['TITLE: Chapters', 'FCM: NON-DROP FRAME', '', ...events]);
  },
};
