import { SegueError } from '../core/errors.ts';
import { parseClock, type Span } from '../core/time.ts';
import { parseStamp } from './stamps.ts';

/** One cue of a WebVTT or SRT file, with its markup untouched. */
export interface CueBlock extends Span {
  /** The identifier or counter above the times. */
  id?: string;
  lines: string[];
}

const TIME = String.raw`\d{1,4}:\d\d?(?::\d\d?)?(?:[.,]\d[\d:]{0,8}|:\d{1,9})?`;
// Word processors turn the arrow's hyphens into a dash.
const TIMING = new RegExp(`^(${TIME})\\s*(?:-{1,3}>|[–—]>|→)\\s*(${TIME})(?:\\s|$)`);
/** Some hosts leave out the minutes while there are none. Bare seconds are times only around a true arrow. */
const TIME_OR_SECONDS = String.raw`(${TIME}|\d{1,6}(?:[.,]\d{1,9})?)`;
const TIMING_IN_SECONDS = new RegExp(
  String.raw`^${TIME_OR_SECONDS} {0,3}--> {0,3}${TIME_OR_SECONDS}(?=(?: \w+:\S+)*$)`,
);
const DAMAGED_TIMING = /^-?\d[\w:.,]{2,20} {0,3}--> {0,3}\S{0,20}(?: \w+:\S+)*$/;
const SETTINGS = /^(?:\w+:\S+(?:\s+|$))*$/;
const COMMENT = /^(?:NOTE(?:\s|$)|STYLE$|REGION$)/;

function parseTime(text: string): number | undefined {
  // Programs that round the seconds by themselves write 59.9996 as 60.000.
  const [, minute] = /^(.*):60[.,]0+$/.exec(text) ?? [];
  const start = minute && parseClock(`${minute}:00`);
  if (typeof start === 'number') return start + 60;
  // Others round a digit up to ten and write the character after 9, which is a colon.
  return parseStamp(text.replace(/(?<=[.,]\d*):/g, '9').replace(/:(\d{3})$/, '.$1'));
}

/** A line's two times, and any words after them that are not cue settings. */
function parseTiming(line: string): (Span & { text: string }) | undefined {
  const match = TIMING.exec(line) ?? TIMING_IN_SECONDS.exec(line);
  if (!match) return undefined;
  const [start, end] = [parseTime(match[1]!), parseTime(match[2]!)];
  if (start === undefined || end === undefined) return undefined;
  const rest = line.slice(match[0].length).trim();
  return { start, end, text: SETTINGS.test(rest.slice(0, 200)) ? '' : rest };
}

/** Whether a line holds a cue's two times and nothing but settings after them. */
export function isTimingLine(line: string): boolean {
  return parseTiming(line.trim())?.text === '';
}

/**
 * Finds the cues in the lines of a WebVTT or SRT file. Times mark a cue, not blank lines, since editing by
 * hand drops and doubles those. Comments, styles and whatever stands above the first cue are skipped.
 */
export function parseCueBlocks(lines: readonly string[], name: string): CueBlock[] {
  const blocks: CueBlock[] = [];
  let body: string[] = [];
  let afterGap = true;
  let lastStoodAlone = false;
  let inComment = false;

  for (const [index, raw] of lines.entries()) {
    const line = raw.trim();
    const timing = parseTiming(line);
    if (timing) {
      const previous = blocks.at(-1);
      const last = body.at(-1) ?? '';
      const counts = /^\d+$/.test(last) && Number(last) === (previous ? Number(previous.id) + 1 : 1);
      const named = lastStoodAlone && (!afterGap || (body.length > 1 && /^\d+$/.test(last)));
      const id = counts || named ? body.pop() : undefined;
      body = timing.text ? [timing.text] : [];
      blocks.push({ start: timing.start, end: timing.end, id, lines: body });
      inComment = lastStoodAlone = false;
    } else if (line === '') {
      inComment = false;
    } else if (inComment || (afterGap && COMMENT.test(line))) {
      inComment = true;
    } else if (DAMAGED_TIMING.test(line)) {
      // A file that was cut short loses only its last cue.
      if (index === lines.length - 1) {
        if (lastStoodAlone && body.length > 1) body.pop();
        break;
      }
      throw new SegueError(
        'input',
        `Line ${index + 1} of ${name} has times that can't be read ("${line.slice(0, 60)}"); write them as 00:01:02.500 --> 00:01:04.000.`,
      );
    } else {
      body.push(line);
      lastStoodAlone = afterGap;
    }
    // YouTube pads a cue with a line of one space, straight under its times.
    afterGap = line === '' && (raw === '' || body.length > 0);
  }
  return blocks;
}
