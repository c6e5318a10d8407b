import type { Command } from 'commander';

export function addChapterFileCommands(_program: Command): void {}
