import { SAMPLE_RATE } from '../../audio/decode.ts';
import { atLevel, framesOf } from '../../audio/levels.ts';
import type { Interlude } from '../../core/interlude.ts';
import { addScaled, row, type Weights } from '../../nn/tensor.ts';
import { FINGERPRINT_SECONDS, fingerprintOf } from '../fingerprints.ts';
import { melPowerAt } from './mel.ts';
import { EMBEDDING, openGenerator, stack } from './network.ts';

/** Decibels at which the network hears every sound. */
export const LISTENING_LEVEL = -23;
/** The network's class for music. The others are speech, rooms and ESC-10's sounds. */
export const MUSIC = 0;

/** The network's input for a second of samples at the rate that speech is heard at. */
export const spectrogramOf = melPowerAt(SAMPLE_RATE, 1024);

/** Describes sounds with a `sec` network. */
export class AudioEmbedder {
  readonly #session: Awaited<ReturnType<typeof openGenerator>>;

  private constructor(session: Awaited<ReturnType<typeof openGenerator>>) {
    this.#session = session;
  }

  static async open(weights: Weights): Promise<AudioEmbedder> {
    // A few clips at a time are too little work to share between cores.
    return new AudioEmbedder(await openGenerator(weights, { threads: 1, device: 'cpu' }));
  }

  /** Only a sound's opening is heard, so that a long one costs no more. */
  async describe(sound: Float32Array): Promise<Pick<Interlude, 'music' | 'embedding' | 'fingerprint'>> {
    const samples = atLevel(sound.subarray(0, FINGERPRINT_SECONDS * SAMPLE_RATE), LISTENING_LEVEL);
    const clips = framesOf(samples, SAMPLE_RATE);
    const spectrograms = clips.map(spectrogramOf);
    const { embeddings, logProbabilities } = await this.#session.run({ power: stack(spectrograms) });
    const embedding = new Float32Array(EMBEDDING);
    let music = 0;
    for (const [index, { length }] of clips.entries()) {
      addScaled(embedding, row(embeddings, index), length / samples.length);
      music += (Math.exp(row(logProbabilities, index)[MUSIC]!) * length) / samples.length;
    }
    return {
      music,
      embedding: [...embedding],
      fingerprint: fingerprintOf(spectrograms, samples.length / SAMPLE_RATE),
    };
  }

  dispose(): Promise<void> {
    return this.#session.dispose();
  }
}
