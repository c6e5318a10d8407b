import { type Command, InvalidArgumentError, Option } from 'commander';
import type { EvaluateOptions } from '../../evaluation/evaluate.ts';
import type { Unit } from '../../evaluation/units.ts';
import { duration, positiveInteger } from '../flags.ts';
import { withOptionFlags } from '../option-flags.ts';
import { interruption, printResult, printWarning } from '../terminal.ts';

interface EvalFlags extends EvaluateOptions {
  json?: boolean;
}

function unit(text: string): Unit {
  if (text === 'sentences' || text === 'words') return text;
  if (/^\d/.test(text)) return duration(text);
  throw new InvalidArgumentError('Give sentences, words, or a length such as 6s.');
}

export function addEvalCommand(program: Command): void {
  withOptionFlags(program.command('eval'), 'encoding')
    .description("score chapters against the makers' own")
    .argument('<reference>', 'a chapter file, media with chapters, bare labels, or a folder of these')
    .argument('<predicted>', 'the chapters to score: a file, or a folder laid out like the reference')
    .option('--json', 'print every score, by show and by episode, as JSON')
    .option(
      '--against <other>',
      "test against another system's chapters; may be repeated",
      (path, paths: string[] = []) => [...paths, path],
    )
    .option(
      '--unit <unit>',
      'what B, WinPR, Pk and WindowDiff count: sentences, words, or a length (default: sentences, or 6s without transcripts)',
      unit,
    )
    .option(
      '--near-miss <units>',
      "B's near-miss window (default: a seventh of the mean segment)",
      positiveInteger,
    )
    .option('--winpr-k <units>', "WinPR's k (default: 10)", positiveInteger)
    .addOption(
      new Option('--marks <side>', 'which sentence of a segment has the 1 in a list of 0s and 1s').choices([
        'starts',
        'ends',
      ]),
    )
    .action(async (reference: string, predicted: string, { json, ...options }: EvalFlags) => {
      const { evaluate } = await import('../../evaluation/evaluate.ts');
      const { formatEvaluation } = await import('../../evaluation/report-text.ts');
      const evaluation = await evaluate(reference, predicted, { ...options, signal: interruption.signal });
      evaluation.warnings.forEach(printWarning);
      printResult(json ? `${JSON.stringify(evaluation, null, 2)}\n` : formatEvaluation(evaluation));
    });
}
