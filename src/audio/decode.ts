import { type DecodeOptions, runDecoder } from './decoding/thread.ts';

export { type DecodeOptions, SAMPLE_RATE } from './decoding/thread.ts';

/**
 * A recording as mono samples, in blocks of a few seconds. The first sample is a player's 0:00, and the
 * samples' count gives the true duration. The file's content, never its name, decides how it is read.
 * Of several audio tracks, it gives those with the speech.
 */
export async function* decodeAudio(
  path: string,
  options: DecodeOptions & { onEstimate?(seconds: number | undefined): void } = {},
): AsyncGenerator<Float32Array> {
  let trackCount = 1;
  for await (const message of runDecoder(path, options)) {
    if (message.kind === 'samples') yield message.samples;
    else {
      trackCount = message.trackCount;
      options.onEstimate?.(message.estimate);
    }
    if (trackCount > 1) break;
  }
  if (trackCount === 1) return;
  const { findSpeechTracks } = await import('./tracks.ts');
  for await (const message of runDecoder(
    path,
    options,
    await findSpeechTracks(path, trackCount, options.signal),
  )) {
    if (message.kind === 'samples') yield message.samples;
  }
}

/** Seconds, as far as the file's header tells. It may be far out, so it only serves to show progress. */
export async function estimateDuration(path: string): Promise<number | undefined> {
  const decoder = runDecoder(path, {});
  // Decoding reports what is wrong with a file.
  const first = await decoder.next().catch(() => undefined);
  await decoder.return(undefined);
  return first?.value?.estimate;
}
