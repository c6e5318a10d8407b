import { SAMPLE_RATE } from '../../audio/decode.ts';
import { release } from '../../nn/release.ts';
import type { Session } from '../../nn/session.ts';
import { type AnyTensor, int32s, row, type Tensor, zeros } from '../../nn/tensor.ts';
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

/** What a window is read with. */
export interface Expectation {
  languages: string[];
  /** Otherwise, a window that is clearly in another language is read in that. */
  isFixed: boolean;
  /** Tokens of text that Whisper takes to have come before. */
  prompt?: number[];
}

/** What the stepping graph gives, with a row for each window. */
export type Step = Record<'probability' | 'special' | 'alignment', Tensor> & { token: Tensor<'int32'> };

/** A window that is being decoded. */
interface Hypothesis {
  /** The length of its audio, without the padding. */
  seconds: number;
  expected: Expectation;
  /** The tokens that it is still to be told, before it picks its own. */
  told: number[];
  language: string;
  ids: number[];
  probabilities: number[];
  alignments: Float32Array[];
  noSpeech: number;
}

function toReading({ seconds, ids, probabilities, alignments, noSpeech, language }: Hypothesis): Reading {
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
  /** The length of each window that is still to be read. */
  #seconds: number[] = [];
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
    const input = zeros([WINDOW_SECONDS * SAMPLE_RATE]);
    input.data.set(samples);
    const audio = await this.#hearing.run({ samples: input });
    this.#audio.set(this.#seconds.length, audio);
    release([input, ...Object.values(audio)]);
    this.#seconds.push(samples.length / SAMPLE_RATE);
  }

  /** The probability of each language, by its code, for the window that was added last. */
  async languages(): Promise<Record<string, number>> {
    this.#text.clear();
    const { special } = await this.#step([this.#config.tokens.start], this.#seconds.length - 1);
    return this.#languagesIn(special.data);
  }

  /** Decodes the windows, in the order they were added, and leaves the batch empty. */
  async read(expectations: Expectation[]): Promise<Reading[]> {
    const { start, previous } = this.#config.tokens;
    const hypotheses = this.#seconds.splice(0).map((seconds, index): Hypothesis => {
      const expected = expectations[index]!;
      const told = expected.prompt ? [previous, ...expected.prompt, start] : [start];
      return {
        seconds,
        expected,
        told,
        language: '',
        ids: [],
        probabilities: [],
        alignments: [],
        noSpeech: 0,
      };
    });
    this.#hypotheses = [...hypotheses];
    this.#text.clear();
    while (this.#hypotheses.length > 0) {
      const given = this.#hypotheses.map(({ told, ids }) => told.shift() ?? ids.at(-1)!);
      const step = await this.#step(given);
      for (let index = this.#hypotheses.length - 1; index >= 0; index--) {
        const hypothesis = this.#hypotheses[index]!;
        if (given[index] === start) this.#begin(hypothesis, row(step.special, index));
        else if (hypothesis.told.length === 0 && !this.#extend(hypothesis, step, index)) this.#retire(index);
      }
    }
    return hypotheses.map(toReading);
  }

  /** Drops the windows, which ends a `read` at its next step. */
  clear(): void {
    this.#seconds = [];
    this.#hypotheses = [];
  }

  /** After its start token, Whisper says whether there is speech, and in which language. */
  #begin(hypothesis: Hypothesis, special: Float32Array): void {
    const { tokens, languages } = this.#config;
    const { expected, seconds, told } = hypothesis;
    hypothesis.noSpeech = special[tokens.noSpeech - tokens.end]!;
    hypothesis.language = languageHeard(this.#languagesIn(special), seconds, expected.languages);
    const language = languages[expected.isFixed ? expected.languages[0]! : hypothesis.language];
    // A model of English alone is told neither the language nor the task.
    if (language !== undefined) told.push(language, tokens.transcribe!);
    told.push(tokens.noTimestamps);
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
