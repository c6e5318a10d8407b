import { SAMPLE_RATE } from '../../audio/decode.ts';
import type { EncoderCode } from '../../features/encoder.ts';
import { flattenRows } from '../../nn/layers.ts';
import { readConfig, WINDOW_SECONDS, whisperName } from '../../speech/whisper/config.ts';
import { encodeAudio } from '../../speech/whisper/encoder.ts';
import { type AudioNetwork, audioGraph, listenWith } from './listening.ts';

const SAMPLES_PER_STATE = 320;

/**
 * The default recogniser's encoder states, whatever `--speech-model` says, so that a model's features never
 * change. Each sentence is heard alone and unpadded, which costs a fraction of a full window.
 */
export const whisper: EncoderCode = {
  async load({ runtime }, _learned, task) {
    const model = whisperName();
    const { precision } = runtime;
    const session = await runtime.prepare(model, `states 3 ${precision}`, async () => {
      const config = await readConfig(runtime, model, task);
      const network: AudioNetwork = (samples, scope) => flattenRows(encodeAudio(samples, scope, config));
      return audioGraph(network, { weights: await runtime.weights(model, task), precision });
    });
    const padded = (length: number): number =>
      SAMPLES_PER_STATE * Math.max(2, Math.round(length / SAMPLES_PER_STATE));
    return listenWith(session, { sampleRate: SAMPLE_RATE, longest: WINDOW_SECONDS, padded });
  },
};
