import { z } from '@hono/zod-openapi';
import { messageOf } from '../core/errors.ts';
import { checkOptions, type NamedOption, optionsIn } from '../core/option-schema.ts';
import { CHAPTER_OPTIONS, type ChapterSettings } from '../core/options.ts';
import { readValue } from '../core/value-types.ts';
import { readText } from '../files/text.ts';
import { requireLanguage } from '../transcripts/language.ts';

const TAKEN = optionsIn(CHAPTER_OPTIONS).filter(({ http }) => http);
const UPLOADED = TAKEN.filter(({ file }) => file);

function parameter({ type, help }: NamedOption): z.ZodType {
  return z
    .string()
    .refine((text) => readValue(type, text) !== undefined, `expected ${type.expectedText ?? type.expected}`)
    .transform((text) => readValue(type, text))
    .optional()
    .openapi({ ...type.json, description: help });
}

/** The options in a new job's query. */
export const JobOptions = z
  .strictObject(
    Object.fromEntries(TAKEN.filter(({ file }) => !file).map((option) => [option.name, parameter(option)])),
  )
  .superRefine((options: ChapterSettings, context) => {
    try {
      checkOptions(CHAPTER_OPTIONS, options);
      if (options.language !== undefined) requireLanguage(options.language);
    } catch (error) {
      context.addIssue(messageOf(error).replace(/\.$/, ''));
    }
  });

/** The options that are files in a new job's form, with their descriptions. */
export const OPTION_PARTS = Object.fromEntries(UPLOADED.map(({ name, help = '' }) => [name, help]));

/** `paths` are those of the uploaded parts, by name. */
export async function optionsFromParts(
  paths: Record<string, string | undefined>,
  encoding?: string,
): Promise<ChapterSettings> {
  const options: Record<string, string> = {};
  for (const { name, file } of UPLOADED) {
    const path = paths[name];
    if (path) options[name] = file === 'text' ? await readText(path, { encoding }) : path;
  }
  return options;
}
