import type { Task } from '../core/task.ts';
import type { Span } from '../core/time.ts';
import { type Heard, listen } from './activity.ts';
import { type DecodeOptions, decodeAudio, SAMPLE_RATE } from './decode.ts';

/** The samples of `spans`, which are in order, joined end to end. */
async function* excerptsOf(
  blocks: AsyncIterable<Float32Array>,
  spans: readonly Span[],
): AsyncGenerator<Float32Array> {
  let passed = 0;
  const indexOf = (time: number): number => Math.max(0, Math.round(time * SAMPLE_RATE) - passed);
  for await (const block of blocks) {
    for (const { start, end } of spans) yield block.subarray(indexOf(start), indexOf(end));
    passed += block.length;
    if (indexOf(spans.at(-1)!.end) === 0) return;
  }
}

/** `listen` for a file, or for only some `excerpts` of it, with reports of progress. */
export async function* listenTo(
  path: string,
  { signal, onProgress, cores }: Task & Pick<DecodeOptions, 'cores'>,
  excerpts?: readonly Span[],
): AsyncGenerator<Heard> {
  let estimate: number | undefined;
  const onEstimate = (seconds?: number): void => {
    estimate = seconds;
  };
  const blocks = decodeAudio(path, { signal, cores, onEstimate });
  for await (const heard of listen(excerpts ? excerptsOf(blocks, excerpts) : blocks)) {
    const { duration } = heard;
    onProgress?.({ stage: 'listen', done: duration, total: estimate && Math.max(estimate, duration) });
    yield heard;
  }
}
