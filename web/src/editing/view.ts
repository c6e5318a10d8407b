import { clamp } from '../../../src/core/statistics.ts';

/** The stretch of the episode that the timeline shows, in seconds. */
export interface View {
  start: number;
  length: number;
}

/** The shortest stretch to zoom in on. */
export const CLOSEST = 15;
const TICK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14_400];

export function panned({ start, length }: View, seconds: number, duration: number): View {
  return { start: clamp(start + seconds, 0, duration - length), length };
}

/** Zooms in by `factor`, and keeps the time `anchor` where it is on the screen. */
export function zoomed(view: View, factor: number, anchor: number, duration: number): View {
  const length = clamp(view.length / factor, Math.min(CLOSEST, duration), duration);
  return panned({ start: anchor, length }, ((view.start - anchor) / view.length) * length, duration);
}

export function shows(view: View, time: number): boolean {
  return time >= view.start && time <= view.start + view.length;
}

/** Round times for a ruler that has room for about `room` labels. */
export function ticks(view: View, room: number): number[] {
  const step = TICK_STEPS.find((seconds) => view.length / seconds <= room) ?? view.length;
  const first = Math.ceil(view.start / step);
  const count = Math.floor((view.start + view.length) / step) - first + 1;
  return Array.from({ length: count }, (_, index) => (first + index) * step);
}

/** How far across the view a time lies, from 0 to 100. */
export function percent(view: View, time: number): number {
  return (100 * (time - view.start)) / view.length;
}

/** The time that lies `share` of the way across the view. */
export function timeAt(view: View, share: number): number {
  return view.start + clamp(share, 0, 1) * view.length;
}
