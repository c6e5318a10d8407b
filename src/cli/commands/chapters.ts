import type { Command } from 'commander';

export function addChaptersCommand(_program: Command): void {}
