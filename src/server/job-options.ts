// What a request may ask of a job. It derives from the command's own options, all but the machine's.
import { z } from '@hono/zod-openapi';
import { readChaptersFor } from '../chapters/files.ts';
import { visible } from '../core/chapter-list.ts';
import { SegueError } from '../core/errors.ts';
import { checkOptions, type NamedOption, optionsIn } from '../core/option-schema.ts';
import { CHAPTER_OPTIONS, type ChapterSettings, SEGUE_OPTIONS } from '../core/options.ts';
import { oneOf, readValue, SWITCH, type ValueType } from '../core/value-types.ts';
import { readText } from '../files/text.ts';
import { requireLanguage } from '../transcripts/language.ts';
import { MAX_STARTS } from './schemas.ts';

/** A request's options. `transcript` is a URL in JSON, and a path only where the server stored an upload. */
export interface JobRequest extends ChapterSettings {
  url?: string;
  speechModel?: string;
  embed?: boolean;
  webhook?: string;
}

type Field = Pick<NamedOption, 'name' | 'type' | 'help' | 'file'>;

const WEB_ADDRESS: ValueType<string> = {
  expected: 'an http or https URL',
  accepts: (value): value is string =>
    typeof value === 'string' && /^https?:\/\//i.test(value) && URL.canParse(value),
  json: { type: 'string' },
};

const OPTIONS = optionsIn(CHAPTER_OPTIONS, 'episode', 'batch', 'show');
const UPLOADED = OPTIONS.filter(({ file }) => file);
const DELIVERY: Field[] = [
  { name: 'embed', type: SWITCH, help: 'keep a copy of the recording with the chapters in it' },
  { name: 'webhook', type: WEB_ADDRESS, help: 'where to post the job when it ends' },
];
const FIELDS: Field[] = [
  ...OPTIONS,
  ...DELIVERY,
  // A request names no folder of the server's, and no stranger's model.
  {
    name: 'speechModel',
    type: oneOf(...SEGUE_OPTIONS.speechModel.names),
    help: 'the size of the recogniser',
  },
];
/** These decide the words, which a new layout keeps. */
const OF_THE_WORDS = ['transcript', 'language', 'encoding', 'speechModel'];

const IN_JSON = { path: 'a URL', text: 'the text', outline: 'the text', starts: 'start times to keep' };

function parameter({ type, help }: Field): z.ZodType {
  return z
    .string()
    .refine((text) => readValue(type, text) !== undefined, `expected ${type.expectedText ?? type.expected}`)
    .transform((text) => readValue(type, text))
    .optional()
    .openapi({ ...type.json, description: help });
}

function property({ type: own, help, file }: Field): z.ZodType {
  const type = file === 'path' ? WEB_ADDRESS : own;
  const description = file ? `${IN_JSON[file]}, in place of the form's file` : help;
  return z
    .custom(type.accepts, `expected ${type.expected}`)
    .optional()
    .openapi({ ...type.json, description });
}

function schemaOf(fields: Field[], describe: (field: Field) => z.ZodType) {
  return z.strictObject(Object.fromEntries(fields.map((field) => [field.name, describe(field)])));
}

/** The options in a new job's query. */
export const JobQuery = schemaOf(
  FIELDS.filter(({ file, type }) => !file && type.json.type !== 'array'),
  parameter,
);

/** A new job for an episode on the web. */
export const JobBody = schemaOf(
  [{ name: 'url', type: WEB_ADDRESS, help: 'audio, video or a transcript' }, ...FIELDS],
  property,
).openapi('JobRequest');

/** Another layout of a job that is done. */
export const LayoutBody = schemaOf(
  FIELDS.filter(({ name }) => !OF_THE_WORDS.includes(name)),
  property,
).openapi('LayoutRequest');

/** The files in a new job's form, with their descriptions. */
export const PARTS = {
  file: 'Audio, video or a transcript.',
  ...Object.fromEntries(
    UPLOADED.map(({ name, help = '' }) => [name, help.replace(/ \(default.*| or folder/, '')]),
  ),
};

/** Throws for options that don't go together, or that ask too much. */
export function checkRequest(request: JobRequest): void {
  checkOptions(CHAPTER_OPTIONS, request);
  if (request.language !== undefined) requireLanguage(request.language);
  if (request.at && request.at.length > MAX_STARTS)
    throw new SegueError(
      'limit',
      `There are over ${MAX_STARTS} starts in \`at\`; give one for each chapter.`,
    );
}

/** `paths` are those of the uploaded parts, by name. */
export async function optionsFromParts(
  paths: { file: string } & Record<string, string | undefined>,
  encoding?: string,
): Promise<ChapterSettings> {
  const options: Record<string, unknown> = {};
  for (const { name, file } of UPLOADED) {
    const path = paths[name];
    if (!path) continue;
    if (file === 'starts') {
      options[name] = visible(await readChaptersFor(paths.file, path, { encoding })).map(
        ({ start }) => start,
      );
    } else options[name] = file === 'path' ? path : await readText(path, { encoding });
  }
  return options;
}
