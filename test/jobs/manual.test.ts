import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program.ts';
import { root } from '../support/cli.ts';

const flagsOf = (command: Command): string[] => [
  ...command.options.flatMap(({ long }) => long ?? []),
  ...command.commands.flatMap(flagsOf),
];

test('docs/commands.md has every command and flag, and no other flag', () => {
  const manual = readFileSync(join(root, 'docs/commands.md'), 'utf8');
  const program = createProgram();
  for (const command of program.commands) expect(manual).toContain(`## segue ${command.name()}\n`);
  expect(new Set(manual.match(/--[a-z][a-z-]*/g))).toEqual(new Set(flagsOf(program)));
});
