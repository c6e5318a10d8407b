/** A stretch of an episode, in seconds. */
export interface Span {
  start: number;
  end: number;
}

/** The seconds that two spans share. */
export function overlap(one: Span, other: Span): number {
  return Math.max(0, Math.min(one.end, other.end) - Math.max(one.start, other.start));
}

export interface ClockStyle {
  /** Write the hours even when they are zero. */
  hours?: boolean;
  /** Write milliseconds after this separator. Without it, the time is rounded down to a second. */
  milliseconds?: '.' | ',';
}

/** Writes seconds as `MM:SS` or `HH:MM:SS`. */
export function formatClock(seconds: number, style: ClockStyle = {}): string {
  const total = Math.round(seconds * 1000);
  const pad = (value: number, width = 2): string => String(Math.floor(value)).padStart(width, '0');
  const hours = style.hours || total >= 3_600_000 ? `${pad(total / 3_600_000)}:` : '';
  const fraction = style.milliseconds ? style.milliseconds + pad(total % 1000, 3) : '';
  return `${hours}${pad((total / 60_000) % 60)}:${pad((total / 1000) % 60)}${fraction}`;
}

/** Reads `37`, `7:48`, `35:12.250` or `05:12:03,5` as seconds. */
export function parseClock(text: string): number | undefined {
  if (!/^\d+(:[0-5]?\d){0,2}([.,]\d+)?$/.test(text.trim())) return undefined;
  const fields = text.replace(',', '.').split(':');
  return fields.reduce((seconds, field) => seconds * 60 + Number(field), 0);
}

export function roundToMillisecond(seconds: number): number {
  return Math.round(seconds * 1000) / 1000;
}
