import type { Progress, Task, Warning } from '../core/task.ts';
import { formatClock } from '../core/time.ts';

/** Aborted by Ctrl-C or SIGTERM. */
export const interruption = new AbortController();

const BAR_WIDTH = 24;
const REDRAW_MS = 100;
/** How many warnings of one kind are printed before the rest are only counted. */
const WARNINGS_SHOWN = 5;
const STAGE_LABELS: Record<Progress['stage'], string> = {
  download: 'Downloading',
  listen: 'Listening',
  transcribe: 'Transcribing',
  embed: 'Reading',
  title: 'Writing titles',
  train: 'Training:',
};

let drawnAt = 0;
let announced = '';
const warningCounts = new Map<string, number>();

/** Replaces the status line. It shows only on a terminal. */
export function showStatus(line: string): void {
  if (!process.stderr.isTTY) return;
  process.stderr.write(`\r\x1b[K${line.slice(0, (process.stderr.columns || 80) - 1)}`);
}

export function progressBar(share: number): string {
  const filled = Math.round(Math.min(share, 1) * BAR_WIDTH);
  return `${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${Math.floor(Math.min(share, 1) * 100)}%`;
}

function amount({ stage, done, total }: Progress): string {
  if (stage === 'download')
    return `${Math.round(done / 1e6)}${total ? ` of ${Math.round(total / 1e6)}` : ''} MB`;
  return stage === 'listen' || stage === 'transcribe' ? formatClock(done) : String(done);
}

/** Draws a bar on a terminal. A log gets a line for each download and each stage of training. */
export function showProgress(progress: Progress): void {
  const { stage, done, total, subject = '', fraction } = progress;
  if (process.stderr.isTTY) {
    if (performance.now() - drawnAt < REDRAW_MS) return;
    drawnAt = performance.now();
    const label = STAGE_LABELS[stage];
    if (fraction === undefined)
      showStatus(`${label} ${total ? progressBar(done / total) : amount(progress)} ${subject}`);
    else
      showStatus(
        `${progressBar(fraction)} ${label} ${stage === 'download' ? `${amount(progress)} ${subject}` : ''}`,
      );
  } else if ((stage === 'download' || stage === 'train') && subject !== announced) {
    announced = subject;
    printNote(`${STAGE_LABELS[stage]} ${subject}`);
  }
}

/** Prints a line on standard error. Text from users' files can't send the terminal commands through it. */
export function printNote(message: string): void {
  showStatus('');
  process.stderr.write(`${message.replace(/[^\P{Cc}\n\t]/gu, '')}\n`);
}

export function printWarning({ code, message }: Warning): void {
  const count = (warningCounts.get(code) ?? 0) + 1;
  if (!process.env.SEGUE_DEBUG) warningCounts.set(code, count);
  if (count <= WARNINGS_SHOWN) printNote(`Warning: ${message}`);
}

/** Says how many warnings were left out, and where to find them. */
export function printWarningCounts(advice = 'SEGUE_DEBUG=1 shows them'): void {
  for (const [code, count] of warningCounts) {
    if (count > WARNINGS_SHOWN)
      printNote(`Warning: ${count - WARNINGS_SHOWN} more of the kind "${code}"; ${advice}.`);
  }
  warningCounts.clear();
}

/** Prints a result on standard output. */
export function printResult(text: string): void {
  showStatus('');
  process.stdout.write(text);
}

/** Has work show its progress and warnings here, and stop at Ctrl-C. */
export const terminalTask: Task = {
  signal: interruption.signal,
  onProgress: showProgress,
  onWarning: printWarning,
};
