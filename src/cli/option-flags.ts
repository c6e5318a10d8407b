import { type Command, Option as Flag, InvalidArgumentError } from 'commander';
import { SegueError } from '../core/errors.ts';
import { type NamedOption, type OptionScope, optionsIn, valueAt } from '../core/option-schema.ts';
import { CHAPTER_OPTIONS, type ChapterSettings, SEGUE_OPTIONS } from '../core/options.ts';
import {
  adviceFor,
  ENDPOINT_URL,
  type Endpoint,
  readValue,
  TEXT,
  TIME_LIMIT,
  type ValueType,
} from '../core/value-types.ts';

const OPTIONS = { ...CHAPTER_OPTIONS, ...SEGUE_OPTIONS };
type Options = typeof OPTIONS;

/** Parsed flags, under their options' names. A file is still its path, and an endpoint its URL. */
export type OptionFlags = {
  -readonly [Name in keyof Options]?: Options[Name] extends { file: string } | { endpoint: object }
    ? string
    : Options[Name] extends { type: ValueType<infer Value> }
      ? Value
      : never;
};

export function flaggedOptions(...scopes: OptionScope[]): NamedOption[] {
  return optionsIn(OPTIONS, ...scopes).filter(({ flag }) => flag);
}

/** `--chapters`, of `--chapters <n>`. */
export const longName = (flag = ''): string => flag.split(' ')[0]!;

const modelKey = (endpointName: string): string => `${endpointName}Model`;
const timeoutKey = (endpointName: string): string => `${endpointName}Timeout`;

/** The keys that an option's flags parse to. */
export function keysOf({ name, endpoint }: NamedOption): string[] {
  return endpoint ? [name, modelKey(name), timeoutKey(name)] : [name];
}

/** The names of the options whose flags can't stand beside this one's. */
export function rivalsOf(option: NamedOption): string[] {
  const bars = ({ excludes = [], ignores = [] }: NamedOption, { name }: NamedOption): boolean =>
    excludes.includes(name) || ignores.includes(name);
  return flaggedOptions()
    .filter((other) => bars(option, other) || bars(other, option))
    .map(({ name }) => name);
}

export function parserFor<Value>(type: ValueType<Value>): (text: string) => Value {
  return (text) => {
    const value = readValue(type, text);
    if (value === undefined) throw new InvalidArgumentError(adviceFor(type));
    return value;
  };
}

function flagsFor(option: NamedOption): Flag[] {
  const { name, flag, help, type, file, endpoint } = option;
  const parsedTo = (key: string, made: Flag): Flag => Object.assign(made, { attributeName: () => key });
  const main = parsedTo(name, new Flag(flag!, help)).conflicts(rivalsOf(option));
  if (type.json.enum) main.choices(type.json.enum);
  else if (main.required) main.argParser(parserFor<unknown>(endpoint ? ENDPOINT_URL : file ? TEXT : type));
  if (!endpoint) return [main];
  const modelHelp = `the endpoint's model; a key comes from ${endpoint.keyVariable}`;
  const timeout = new Flag(endpoint.timeoutFlag, 'how long to wait for each of its replies').argParser(
    parserFor(TIME_LIMIT),
  );
  return [
    main,
    parsedTo(modelKey(name), new Flag(endpoint.modelFlag, modelHelp)),
    parsedTo(timeoutKey(name), timeout),
  ];
}

export function withFlagsOf(command: Command, options: readonly NamedOption[]): Command {
  for (const flag of options.filter(({ flag }) => flag).flatMap(flagsFor)) command.addOption(flag);
  return command;
}

/** Adds the flags of the options with these names. */
export function withOptionFlags(command: Command, ...names: (keyof Options)[]): Command {
  return withFlagsOf(
    command,
    names.map((name) => ({ name, ...OPTIONS[name] })),
  );
}

/** An endpoint, from its flags and the environment. */
function endpointOf({ name, flag, endpoint }: NamedOption, flags: object): Endpoint | undefined {
  const [url, model] = [valueAt(flags, name), valueAt(flags, modelKey(name))] as (string | undefined)[];
  const timeoutSeconds = valueAt(flags, timeoutKey(name)) as number | undefined;
  if (url && model) return { url, model, apiKey: process.env[endpoint!.keyVariable], timeoutSeconds };
  if (!url && !model && !timeoutSeconds) return undefined;
  throw new SegueError(
    'usage',
    `${longName(flag)} and ${longName(endpoint!.modelFlag)} go together; give both.`,
  );
}

/** The options of a call that only the machine's owner may set. */
export function machineSettings(flags: OptionFlags): ChapterSettings {
  const entries = optionsIn(CHAPTER_OPTIONS, 'machine').map((option) => [
    option.name,
    option.endpoint ? endpointOf(option, flags) : valueAt(flags, option.name),
  ]);
  return Object.fromEntries(entries);
}
