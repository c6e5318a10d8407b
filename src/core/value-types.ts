import { isRecord } from './json.ts';
import { parseClock } from './time.ts';

type JsonSchema = {
  type: 'string' | 'integer' | 'number' | 'boolean' | 'array' | 'object';
  enum?: string[];
  items?: JsonSchema;
};

/** What an option may hold. These stand in for zod, whose import would double the time of `segue --help`. */
export interface ValueType<Value> {
  /** Completes "It must be …". */
  expected: string;
  accepts(value: unknown): value is Value;
  /** Reads a flag, a setting or a query parameter, for `accepts` to judge. Default: the text itself. */
  fromText?(text: string): unknown;
  /** As `expected`, where text may be written in more ways. */
  expectedText?: string;
  /** For the OpenAPI document. */
  json: JsonSchema;
}

/** The value that `text` stands for, or nothing if it is not of this type. */
export function readValue<Value>(type: ValueType<Value>, text: string): Value | undefined {
  const value = type.fromText ? type.fromText(text) : text;
  return type.accepts(value) ? value : undefined;
}

export const adviceFor = (type: ValueType<unknown>): string => `Give ${type.expectedText ?? type.expected}.`;

export const TEXT: ValueType<string> = {
  expected: 'text',
  accepts: (value) => typeof value === 'string',
  json: { type: 'string' },
};

export const ENCODING: ValueType<string> = {
  ...TEXT,
  expected: "an encoding's name, such as windows-1252, shift_jis or utf-16le",
  accepts(value): value is string {
    try {
      return TEXT.accepts(value) && Boolean(new TextDecoder(value));
    } catch {
      return false;
    }
  },
};

export const PATH_OR_FALSE: ValueType<string | false> = {
  expected: 'a path, or false',
  accepts: (value) => typeof value === 'string' || value === false,
  json: { type: 'string' },
};

export const SWITCH: ValueType<boolean> = {
  expected: 'true or false',
  accepts: (value) => typeof value === 'boolean',
  fromText: (text) => (text === 'true' || text === 'false' ? text === 'true' : undefined),
  json: { type: 'boolean' },
};

export const INDEX: ValueType<number> = {
  expected: 'a whole number',
  accepts: (value): value is number => Number.isInteger(value) && Number(value) >= 0,
  fromText: (text) => (/^\d{1,9}$/.test(text) ? Number(text) : undefined),
  json: { type: 'integer' },
};

export const COUNT: ValueType<number> = {
  ...INDEX,
  expected: 'a whole number above 0',
  accepts: (value): value is number => INDEX.accepts(value) && value > 0,
};

const POSITIVE_NUMBER: ValueType<number> = {
  expected: 'a number above 0',
  accepts: (value): value is number => Number.isFinite(value) && Number(value) > 0,
  fromText: Number,
  json: { type: 'number' },
};

/** As text: `90`, `90s`, `2m`, `1m30s` or `1:30`. */
export const SECONDS: ValueType<number> = {
  expected: 'a number of seconds',
  expectedText: 'a length such as 90s, 2m or 1:30',
  accepts: (value): value is number => Number.isFinite(value) && Number(value) >= 0,
  fromText(text) {
    const units = /^(?=.)(?:([\d.]+)h)?(?:([\d.]+)m(?:in)?)?(?:([\d.]+)s)?$/i.exec(text);
    return units?.slice(1).reduce((sum, part) => sum * 60 + Number(part ?? 0), 0) ?? parseClock(text);
  },
  json: { type: 'number' },
};

export const TIME_LIMIT: ValueType<number> = {
  ...SECONDS,
  expectedText: 'a length above 0, such as 90s or 2m',
  accepts: POSITIVE_NUMBER.accepts,
};

export function oneOf<const Choice extends string>(...choices: Choice[]): ValueType<Choice> {
  return {
    expected: `${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}`,
    accepts: (value): value is Choice => choices.includes(value as Choice),
    json: { type: 'string', enum: choices },
  };
}

export function listOf<Item>(
  item: ValueType<Item>,
  expected: string,
  fewest = 1,
): ValueType<readonly Item[]> {
  return {
    expected,
    accepts: (value): value is Item[] =>
      Array.isArray(value) && value.length >= fewest && value.every(item.accepts),
    json: { type: 'array', items: item.json },
  };
}

/** A server with OpenAI's chat completions API, such as Ollama. */
export interface Endpoint {
  /** The API's base, such as `http://localhost:11434/v1`. */
  url: string;
  model: string;
  /** Sent as a bearer token. */
  apiKey?: string;
  /** How long to wait for each reply. Default: 600 for `llm`, and 120 for `titleEndpoint`. */
  timeoutSeconds?: number;
}

export const ENDPOINT_URL: ValueType<string> = {
  expected: 'an http or https address with no password in it, such as http://localhost:11434/v1',
  accepts(value): value is string {
    const url = TEXT.accepts(value) && URL.canParse(value) && new URL(value);
    return url && /^https?:$/.test(url.protocol) && !url.username && !url.password;
  },
  json: { type: 'string' },
};

export const ENDPOINT: ValueType<Endpoint> = {
  expected: `\`{ url, model, apiKey?, timeoutSeconds? }\`, where \`url\` is ${ENDPOINT_URL.expected}`,
  accepts: (value): value is Endpoint =>
    isRecord(value) &&
    ENDPOINT_URL.accepts(value.url) &&
    TEXT.accepts(value.model) &&
    TIME_LIMIT.accepts(value.timeoutSeconds ?? 1),
  json: { type: 'object' },
};
