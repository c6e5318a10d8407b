import { SAMPLE_RATE } from '../../audio/decode.ts';
import type { Session } from '../../nn/session.ts';
import { type AnyTensor, floats, int32s, row, type Tensor } from '../../nn/tensor.ts';
import { languageHeard } from '../language.ts';
import { AudioCache, TextCache } from './caches.ts';
import { type WhisperConfig, WINDOW_SECONDS } from './config.ts';
import { findLoop } from './loops.ts';
import { alignTokens, type TokenTimes } from './token-times.ts';

/** A token of text, with its times in seconds from the start of its window. */
export interface Token extends TokenTimes {
  id: number;
  probability: number;
}

/** What Whisper made of one window. */
export interface Reading {
  tokens: Token[];
  /** Whisper's own probability that the window holds no speech. */
  noSpeech: number;
  /** The language that it heard. */
  language: string;
}

/** The languages that each window is expected in. Unless it `isFixed`, one that is clearly in another is read in that. */
export interface Expectation {
  languages: string[][];
  isFixed: boolean;
}

/** What the stepping graph gives, with a row for each window. */
export type Step = Record<'probability' | 'special' | 'alignment', Tensor> & { token: Tensor<'int32'> };

/** A window that is being decoded. */
interface Hypothesis {
  /** The length of its audio, without the padding. */
  seconds: number;
  ids: number[];
  probabilities: number[];
  alignments: Float32Array[];
  noSpeech: number;
}

function toReading(
  { seconds, ids, probabilities, alignments, noSpeech }: Hypothesis,
  language: string,
): Reading {
  const stateSeconds = WINDOW_SECONDS / (alignments[0]?.length ?? 1);
  const unpadded = alignments.map((weights) => weights.subarray(0, Math.ceil(seconds / stateSeconds)));
  const times = alignTokens(unpadded, stateSeconds);
  return {
    tokens: ids.map((id, index) => ({ id, probability: probabilities[index]!, ...times[index]! })),
    noSpeech,
    language,
  };
}

/**
 * Encodes windows one by one, then decodes them together, greedily, so that the decoder's weights are read
 * once a step for all. A window's reading doesn't depend on the others in its batch.
 */
export class Batch {
  readonly #hearing: Session<Record<string, AnyTensor>>;
  readonly #stepping: Session<Step>;
  readonly #config: WhisperConfig;
  readonly #audio: AudioCache;
  readonly #text: TextCache;
  /** The unfinished windows, by their rows in the caches. */
  #hypotheses: Hypothesis[] = [];

  constructor(
    hearing: Session<Record<string, AnyTensor>>,
    stepping: Session<Step>,
    config: WhisperConfig,
    size: number,
  ) {
    this.#hearing = hearing;
    this.#stepping = stepping;
    this.#config = config;
    this.#audio = new AudioCache(size);
    this.#text = new TextCache(size, config);
  }

  /** Adds a window of up to 30 s. */
  async hear(samples: Float32Array): Promise<void> {
    const padded = new Float32Array(WINDOW_SECONDS * SAMPLE_RATE);
    padded.set(samples);
    const audio = await this.#hearing.run({ samples: floats(padded) });
    this.#audio.set(this.#hypotheses.length, audio);
    const seconds = samples.length / SAMPLE_RATE;
    this.#hypotheses.push({ seconds, ids: [], probabilities: [], alignments: [], noSpeech: 0 });
  }

  /** The probability of each language, by its code, for the window that was added last. */
  async languages(): Promise<Record<string, number>> {
    this.#text.clear();
    const { special } = await this.#step([this.#config.tokens.start], this.#hypotheses.length - 1);
    return this.#languagesIn(special.data);
  }

  /** Decodes the windows, in the order they were added, and leaves the batch empty. */
  async read({ languages: expected, isFixed }: Expectation): Promise<Reading[]> {
    const { tokens, languages } = this.#config;
    const hypotheses = [...this.#hypotheses];
    const forAll = (token: number): number[] => hypotheses.map(() => token);

    this.#text.clear();
    const { special } = await this.#step(forAll(tokens.start));
    for (const [index, hypothesis] of hypotheses.entries())
      hypothesis.noSpeech = row(special, index)[tokens.noSpeech - tokens.end]!;
    const heard = hypotheses.map(({ seconds }, index) =>
      languageHeard(this.#languagesIn(row(special, index)), seconds, expected[index]!),
    );
    // A model of English alone is told neither the language nor the task.
    if (expected[0]![0]! in languages) {
      await this.#step((isFixed ? expected.flat() : heard).map((language) => languages[language]!));
      await this.#step(forAll(tokens.transcribe!));
    }
    while (this.#hypotheses.length > 0) {
      const step = await this.#step(this.#hypotheses.map(({ ids }) => ids.at(-1) ?? tokens.noTimestamps));
      for (let index = this.#hypotheses.length - 1; index >= 0; index--) {
        if (!this.#extend(this.#hypotheses[index]!, step, index)) this.#retire(index);
      }
    }
    return hypotheses.map((hypothesis, index) => toReading(hypothesis, heard[index]!));
  }

  /** Drops the windows, which ends a `read` at its next step. */
  clear(): void {
    this.#hypotheses = [];
  }

  #languagesIn(special: Float32Array): Record<string, number> {
    const { tokens, languages } = this.#config;
    return Object.fromEntries(
      Object.entries(languages).map(([code, id]) => [code, special[id - tokens.end]!]),
    );
  }

  async #step(tokens: number[], firstRow = 0): Promise<Step> {
    const step = await this.#stepping.run({
      tokens: int32s(tokens),
      position: int32s([this.#text.length], []),
      ...this.#audio.view(firstRow, firstRow + tokens.length),
      ...this.#text.view(tokens.length),
    });
    this.#text.append(step as Record<string, Tensor>);
    return step;
  }

  /** Gives a hypothesis its token from `step`, and says whether it goes on. */
  #extend(hypothesis: Hypothesis, { token, probability, alignment }: Step, index: number): boolean {
    const id = token.data[index]!;
    if (id === this.#config.tokens.end) return false;
    hypothesis.ids.push(id);
    hypothesis.probabilities.push(probability.data[index]!);
    hypothesis.alignments.push(row(alignment, index));

    const loop = findLoop(hypothesis.ids);
    if (loop !== undefined)
      for (const list of [hypothesis.ids, hypothesis.probabilities, hypothesis.alignments])
        list.length = loop;
    return loop === undefined && this.#text.length < this.#config.positions;
  }

  /** The last row fills the gap, so that later steps spend nothing on a finished window. */
  #retire(index: number): void {
    const last = this.#hypotheses.pop()!;
    if (index === this.#hypotheses.length) return;
    this.#hypotheses[index] = last;
    this.#audio.move(this.#hypotheses.length, index);
    this.#text.move(this.#hypotheses.length, index);
  }
}
