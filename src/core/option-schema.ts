import { SegueError } from './errors.ts';
import type { ValueType } from './value-types.ts';

/**
 * Who may set an option, besides a program.
 * - `episode`: the command line, for one episode.
 * - `batch`: the command line, for any number; it travels with each job.
 * - `show`: those, and a `segue.json`. It must not say where to write, or name a host.
 * - `machine`: only the command line of the process that does the work; never a file, queue or request.
 */
export type OptionScope = 'episode' | 'batch' | 'show' | 'machine';

interface Option<Value = unknown> {
  type: ValueType<Value>;
  scope: OptionScope;
  /** Such as `--chapters <n>`. Its name is also the key in `segue.json`. */
  flag?: string;
  /** For `--help` and the OpenAPI document. */
  help?: string;
  /** The flag names a file, of which the option holds the text, the path, the chapters' starts or the outline's items. */
  file?: 'text' | 'path' | 'starts' | 'outline';
  /** What may stand in place of a path. */
  names?: readonly string[];
  /** For an `Endpoint`, whose URL is the flag's value: the flags for its model and its time limit, and the variable with its key. */
  endpoint?: { modelFlag: string; timeoutFlag: string; keyVariable: string };
  /** Other answers to the same question. Two together are refused, and a flag overrides a show's other. */
  excludes?: readonly string[];
  /** Options that this one leaves with no effect. The command line treats them as excluded. */
  ignores?: readonly string[];
  /** An option without which this one has no meaning. */
  needs?: string;
}

export type OptionSchema = Readonly<Record<string, Option>>;

export type OptionValues<Schema> = {
  -readonly [Name in keyof Schema]?: Schema[Name] extends { type: ValueType<infer Value> } ? Value : never;
};

export type NamedOption = Option & { name: string };

export function optionsIn(schema: OptionSchema, ...scopes: OptionScope[]): NamedOption[] {
  const options = Object.entries(schema).map(([name, option]) => ({ name, ...option }));
  return options.filter(({ scope }) => scopes.length === 0 || scopes.includes(scope));
}

export function valueAt(values: object, name: string): unknown {
  return (values as Record<string, unknown>)[name];
}

/** Every one of the schema's options in these scopes, set or not, so that it overrides when it is spread. */
export function pickOptions<Schema extends OptionSchema>(
  schema: Schema,
  values: object,
  ...scopes: OptionScope[]
): OptionValues<Schema> {
  const entries = optionsIn(schema, ...scopes).map(({ name }) => [name, valueAt(values, name)]);
  return Object.fromEntries(entries);
}

/** Throws a `usage` error that names the first wrong option. It passes over keys that the schema lacks. */
export function checkOptions(schema: OptionSchema, values: object): void {
  const isSet = (name: string): boolean => valueAt(values, name) != null;
  for (const { name, type, excludes, needs } of optionsIn(schema).filter(({ name }) => isSet(name))) {
    const rival = excludes?.find(isSet);
    if (rival) throw new SegueError('usage', `Give \`${rival}\` or \`${name}\`, not both.`);
    if (needs && !isSet(needs)) throw new SegueError('usage', `\`${name}\` needs \`${needs}\`; give both.`);
    if (!type.accepts(valueAt(values, name)))
      throw new SegueError('usage', `\`${name}\` must be ${type.expected}.`);
  }
}
