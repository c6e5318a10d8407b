import { SAMPLE_RATE } from '../audio/decode.ts';
import { joinSamples } from '../audio/sample-buffer.ts';
import { sum } from '../core/statistics.ts';
import type { Utterance } from './utterances.ts';
import { WINDOW_SECONDS } from './whisper/config.ts';

/** Utterances that Whisper hears as one piece, with the long pauses between them left out. */
export type Window = readonly Utterance[];

/** What a second of unused room costs, in seconds of pause at the cut. */
const ROOM_COST = 0.08;
/** A pause this long most likely ends a sentence, and a longer one is no better a place to cut. */
const FULL_PAUSE = 0.8;
/** What it costs to cut where there is no pause at all, and so perhaps within a word. */
const MID_SPEECH_COST = 0.6;

export function secondsOf(window: Window): number {
  return sum(window.map(({ samples }) => samples.length)) / SAMPLE_RATE;
}

/** How many utterances to take for a piece of about `seconds`, and no more than a window. */
function bestCut(utterances: Window, seconds: number): number {
  let best = { count: 1, merit: -Infinity };
  for (let count = 1; count < utterances.length; count++) {
    const taken = secondsOf(utterances.slice(0, count));
    if (taken > WINDOW_SECONDS) break;
    const pause = utterances[count]!.start - utterances[count - 1]!.end;
    const merit =
      (pause > 0 ? Math.min(pause, FULL_PAUSE) : -MID_SPEECH_COST) - ROOM_COST * Math.abs(seconds - taken);
    if (merit > best.merit) best = { count, merit };
  }
  return best.count;
}

/** Fills windows with speech. A window costs the same however little it holds. */
export async function* packWindows(utterances: AsyncIterable<Utterance>): AsyncGenerator<Window> {
  const waiting: Utterance[] = [];
  for await (const utterance of utterances) {
    waiting.push(utterance);
    while (secondsOf(waiting) > WINDOW_SECONDS) yield waiting.splice(0, bestCut(waiting, WINDOW_SECONDS));
  }
  if (waiting.length > 0) yield waiting;
}

/** Cuts a window of several utterances at a pause near its middle. */
export function halve(window: Window): Window[] {
  const count = bestCut(window, secondsOf(window) / 2);
  return [window.slice(0, count), window.slice(count)];
}

/** Cuts a window at its pauses into pieces of at most `seconds`, or of one utterance. */
export function piecesOf(window: Window, seconds: number): Window[] {
  if (window.length === 1 || secondsOf(window) <= seconds) return [window];
  return halve(window).flatMap((half) => piecesOf(half, seconds));
}

export function samplesOf(window: Window): Float32Array {
  return joinSamples(window.map(({ samples }) => samples));
}

/** The utterance that plays at `time` in the window, and what to add to such times to get the episode's. */
export function locate(window: Window, time: number): { utterance: Utterance; shift: number } {
  let offset = 0;
  let index = 0;
  for (; index < window.length - 1; index++) {
    const next = offset + window[index]!.samples.length / SAMPLE_RATE;
    if (time < next) break;
    offset = next;
  }
  return { utterance: window[index]!, shift: window[index]!.from - offset };
}
