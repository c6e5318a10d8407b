import { type Fields, fieldsIn, isRecord } from '../core/json.ts';
import { collapseSpaces } from './markup.ts';
import { parseStamp } from './stamps.ts';

const ISO_DURATION = /^PT(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?$/;

/** The value at `path`, if there is one. */
export function dig(value: unknown, ...path: (string | number)[]): unknown {
  return path.reduce((inner, key) => (inner as Record<string, unknown> | null | undefined)?.[key], value);
}

/** The array at `path`, or an empty one. */
export function listAt(value: unknown, ...path: (string | number)[]): unknown[] {
  const list = dig(value, ...path);
  return Array.isArray(list) ? list : [];
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** An item's own fields, over those of its best alternative, where services such as AWS and Azure put the text. */
export function fieldsOf(item: unknown): Fields {
  return fieldsIn(dig(item, 'alternatives', 0) ?? dig(item, 'nBest', 0), item);
}

/** Seconds, from a clock time or from a number, bare or in a string, of which `perSecond` make a second. */
export function timeOf(value: unknown, perSecond = 1): number | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? Math.max(value, 0) / perSecond : undefined;
  // Google's durations leave out a part that is zero.
  if (isRecord(value) && ('seconds' in value || 'nanos' in value))
    return timeOf(Number(value.seconds ?? 0) + Number(value.nanos ?? 0) / 1e9);
  const iso = typeof value === 'string' && ISO_DURATION.exec(value);
  if (iso) return iso.slice(1).reduce((seconds, part) => seconds * 60 + Number(part ?? 0), 0);
  const time = typeof value === 'string' ? parseStamp(value) : undefined;
  return time === undefined || /[:s]/.test(value as string) ? time : time / perSecond;
}

export function speakerOf(value: unknown): string | undefined {
  const name = isRecord(value) ? (value.name ?? value.id) : value;
  if (typeof name !== 'string' && typeof name !== 'number') return undefined;
  const text = collapseSpaces(String(name));
  return /^\d+$/.test(text) ? `Speaker ${text}` : text || undefined;
}
