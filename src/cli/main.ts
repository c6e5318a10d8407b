#!/usr/bin/env node
import { constants } from 'node:os';
import { CommanderError } from 'commander';
import { messageOf, SegueError } from '../core/errors.ts';
import { systemCode } from '../files/file-error.ts';
import { createProgram } from './program.ts';
import { interruption, printNote, printWarningCounts } from './terminal.ts';

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (interruption.signal.aborted) return 128 + constants.signals.SIGINT;
  printNote(process.env.SEGUE_DEBUG && error instanceof Error ? `${error.stack}` : messageOf(error));
  return error instanceof SegueError && error.code === 'usage' ? 2 : 1;
}

// The first signal asks the command to wind down; the second doesn't wait.
// Windows sends no SIGTERM, but SIGBREAK for Ctrl-Break and SIGHUP when the window closes.
const windowsSignals = process.platform === 'win32' ? (['SIGBREAK', 'SIGHUP'] as const) : [];
for (const signal of ['SIGINT', 'SIGTERM', ...windowsSignals] as const) {
  process.on(signal, () => {
    if (interruption.signal.aborted) process.exit(128 + constants.signals[signal]);
    interruption.abort();
  });
}

process.stdout.on('error', (error) => {
  // A reader such as `head` that has seen enough is no failure, and no reason to leave files unwritten.
  if (systemCode(error) === 'EPIPE' || systemCode(error) === 'EOF') return;
  printNote(`Can't write to standard output (${error.message}); check where it leads.`);
  process.exit(1);
});
// A log that has closed or filled its disk must not stop the work.
process.stderr.on('error', () => {});

try {
  await createProgram().parseAsync().finally(printWarningCounts);
} catch (error) {
  process.exitCode = exitCodeFor(error);
}
