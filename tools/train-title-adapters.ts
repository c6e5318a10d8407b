// npm run train:title-adapters -- PAIRS.json [--hold-out SHOW,SHOW] [--device cuda] [-o FILE]
import { readFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import type { Device } from '../src/core/options.ts';
import type { Progress } from '../src/core/task.ts';
import { writeFileAtomic } from '../src/files/atomic.ts';
import { Runtime } from '../src/nn/runtime.ts';
import { encodeSafetensors } from '../src/nn/safetensors.ts';
import { type Pair, trainAdapters } from './titles/adapters.ts';

const REPORT_EVERY = 25;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    base: { type: 'string', default: 'google/flan-t5-small' },
    epochs: { type: 'string', default: '4' },
    rate: { type: 'string', default: '0.0015' },
    rank: { type: 'string', default: '32' },
    batch: { type: 'string', default: '64' },
    tokens: { type: 'string', default: '272' },
    smoothing: { type: 'string', default: '0.1' },
    dropout: { type: 'string', default: '0.1' },
    'hold-out': { type: 'string', default: '' },
    device: { type: 'string', default: 'cpu' },
    threads: { type: 'string' },
    output: { type: 'string', short: 'o', default: 'models/titles.safetensors' },
  },
});
if (!positionals[0]) {
  console.error('Name the file of pairs that `npm run train:title-pairs` wrote.');
  process.exit(2);
}
const all: Pair[] = JSON.parse(await readFile(positionals[0], 'utf8'));
const isHeldOut = ({ show }: Pair): boolean => values['hold-out'].split(',').includes(show);

let last = { done: 0, time: 0 };
function report({ stage, done, total }: Progress): void {
  if (stage !== 'train' || (last.done > 0 && done % REPORT_EVERY > 0 && done !== total)) return;
  const time = process.uptime();
  const pace = last.done > 0 ? `, ${((time - last.time) / (done - last.done)).toFixed(3)} s a step` : '';
  console.error(`Step ${done} of ${total} at ${time.toFixed(0)} s${pace}`);
  last = { done, time };
}

const adapters = await trainAdapters(
  {
    recipe: {
      base: values.base,
      epochs: Number(values.epochs),
      rate: Number(values.rate),
      rank: Number(values.rank),
      batch: Number(values.batch),
      tokens: Number(values.tokens),
      smoothing: Number(values.smoothing),
      dropout: Number(values.dropout),
    },
    pairs: all.filter((pair) => !isHeldOut(pair)),
    heldOut: all.filter(isHeldOut),
    checkpointStem: `${positionals[0]}.checkpoint`,
    onLoss: (loss) => console.error(`Held-out loss ${loss.toFixed(3)}`),
  },
  new Runtime({ device: values.device as Device, threads: Number(values.threads) || undefined }),
  { onProgress: report },
);
await writeFileAtomic(values.output, encodeSafetensors(adapters, 'BF16'));
console.error(`Wrote ${values.output}`);
