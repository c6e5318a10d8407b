import { SegueError } from '../../core/errors.ts';
import { SEGUE_OPTIONS } from '../../core/options.ts';
import type { Asset } from '../../core/stage.ts';
import type { Task } from '../../core/task.ts';
import type { Runtime } from '../../nn/runtime.ts';

/** Whisper hears this much at a time. */
export const WINDOW_SECONDS = 30;
/** The width of an attention head, in every size of Whisper. */
export const HEAD_SIZE = 64;
/** What attention's scores are multiplied by. */
export const HEAD_SCALE = 1 / Math.sqrt(HEAD_SIZE);
/** The sizes that a user may name without `openai/whisper-`. */
const SHORT_NAMES: readonly string[] = SEGUE_OPTIONS.speechModel.names;

/** The sizes and special tokens of one Whisper model. */
export interface WhisperConfig {
  melBands: number;
  heads: number;
  encoderLayers: number;
  decoderLayers: number;
  /** The longest sequence that the decoder takes, prompt included. */
  positions: number;
  /** The cross-attention heads that follow the speech in time. */
  alignmentHeads: [layer: number, head: number][];
  /** Ids below `end` are text; the others steer the model. */
  tokens: {
    end: number;
    start: number;
    previous: number;
    noSpeech: number;
    noTimestamps: number;
    transcribe?: number;
  };
  /** Symbols that nobody speaks, such as `♪` and `[`. */
  suppressed: number[];
  /** Each language's token, by its code. A model of English alone has none. */
  languages: Record<string, number>;
}

interface ModelJson {
  model_type?: string;
  num_mel_bins: number;
  decoder_attention_heads: number;
  encoder_layers: number;
  decoder_layers: number;
  max_target_positions: number;
}

interface GenerationJson {
  alignment_heads?: [number, number][];
  decoder_start_token_id: number;
  eos_token_id: number;
  no_timestamps_token_id: number;
  suppress_tokens?: number[];
  lang_to_id?: Record<string, number>;
  task_to_id?: { transcribe: number };
}

/** Spells out the short names. Other names and folders stay as they are. */
export function whisperName(model = 'base'): string {
  return SHORT_NAMES.includes(model) ? `openai/whisper-${model}` : model;
}

export function whisperAsset(model?: string): Asset {
  return { model: whisperName(model), files: ['config.json', 'generation_config.json', 'tokenizer.json'] };
}

/** Where a model names no alignment heads, those of the decoder's upper half serve. */
function upperHeads(layers: number, heads: number): [number, number][] {
  const all = Array.from({ length: layers * heads }, (_, index) => index);
  return all.slice(all.length / 2).map((index) => [Math.floor(index / heads), index % heads]);
}

export async function readConfig(runtime: Runtime, model: string, task: Task): Promise<WhisperConfig> {
  const sizes = await runtime.json<ModelJson>(model, 'config.json', task);
  if (sizes.model_type !== 'whisper') {
    throw new SegueError('model', `${model} is not a Whisper model; choose tiny, base or small.`);
  }
  const generation = await runtime.json<GenerationJson>(model, 'generation_config.json', task);
  const languages = Object.entries(generation.lang_to_id ?? {}).map(([token, id]) => [
    token.slice(2, -2),
    id,
  ]);
  return {
    melBands: sizes.num_mel_bins,
    heads: sizes.decoder_attention_heads,
    encoderLayers: sizes.encoder_layers,
    decoderLayers: sizes.decoder_layers,
    positions: sizes.max_target_positions,
    alignmentHeads:
      generation.alignment_heads ?? upperHeads(sizes.decoder_layers, sizes.decoder_attention_heads),
    tokens: {
      end: generation.eos_token_id,
      start: generation.decoder_start_token_id,
      // Not every file names these two, which come just before that one in every vocabulary.
      previous: generation.no_timestamps_token_id - 2,
      noSpeech: generation.no_timestamps_token_id - 1,
      noTimestamps: generation.no_timestamps_token_id,
      transcribe: generation.task_to_id?.transcribe,
    },
    suppressed: generation.suppress_tokens ?? [],
    languages: Object.fromEntries(languages),
  };
}
