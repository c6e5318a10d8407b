import { SegueError } from './errors.ts';

/** Real files have under ten levels. Code that walks a value needs a stack frame for each. */
const MAX_NESTING = 200;

/** An object's fields, under names without case or separators: `start_time` and `startTime` are `starttime`. */
export type Fields = Map<string, unknown>;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Merges the non-null fields of `records`, later ones winning. Anything but an object is skipped. */
export function fieldsIn(...records: unknown[]): Fields {
  const fields: Fields = new Map();
  for (const record of records) {
    if (!isRecord(record)) continue;
    for (const key in record) {
      if (record[key] !== null) fields.set(key.toLowerCase().replace(/[^a-z\d]/g, ''), record[key]);
    }
  }
  return fields;
}

/** What `read` makes of the first of the fields `names` that it can read. */
export function firstOf<Value>(
  fields: Fields,
  names: readonly string[],
  read: (value: unknown) => Value | undefined,
): Value | undefined {
  for (const name of names) {
    const value = fields.has(name) ? read(fields.get(name)) : undefined;
    if (value !== undefined) return value;
  }
  return undefined;
}

/** Refuses JSON whose lists and objects lie too deep in each other. */
export function checkNesting(text: string, name: string): void {
  let depth = 0;
  let inString = false;
  for (let index = 0; index < text.length && depth <= MAX_NESTING; index++) {
    const character = text[index];
    if (character === '\\') index++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === '[' || character === '{') depth++;
    else if (character === ']' || character === '}') depth--;
  }
  if (depth <= MAX_NESTING) return;
  const cause = `${name} has over ${MAX_NESTING} levels of nesting, the limit for JSON`;
  throw new SegueError('limit', `${cause}; check that it is the right file.`);
}
