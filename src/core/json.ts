/** An object's fields, under names without case or separators: `start_time` and `startTime` are `starttime`. */
export type Fields = Map<string, unknown>;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The fields of `records` that aren't null. A later record's win, and what is no object has none. */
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
