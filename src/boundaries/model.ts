import { z } from 'zod/mini';
import { SegueError } from '../core/errors.ts';
import { writeFileAtomic } from '../files/atomic.ts';
import { digestWeights, encodeSafetensors, readSafetensors } from '../nn/safetensors.ts';
import type { Weights } from '../nn/tensor.ts';
import { fromVersion1 } from './version-1.ts';

const FORMAT_VERSION = 2;

const count = z.int().check(z.positive());

const positive = z.number().check(z.positive());

const DecoderConfig = z.object({
  /** Multiplies the probabilities before the count is chosen. Above 1, weaker candidates become chapters. */
  calibrationScale: z.number(),
  /** The chapters in an hour-long episode. Doubtful counts lean towards it. */
  chaptersPerHour: z.optional(positive),
  /** Whether a ranker has weighed the candidates against each other. If not, each crowds out those near it. */
  isRanked: z.optional(z.boolean()),
  /** Where set, every sentence that scores above it starts a chapter, and the other settings go unused. */
  threshold: z.optional(z.number()),
});

export type DecoderConfig = z.infer<typeof DecoderConfig>;

const Design = z.object({
  /** Names from `SCORERS`, in the order in which they run. */
  scorers: z.array(z.string()),
  /** In the order of the network's inputs. */
  encoders: z.array(z.object({ name: z.string(), width: count })),
  /** The pretrained model behind the text encoders: a name on Hugging Face, or a folder. */
  textModel: z.string(),
  /** The `reranker` scorer's pretrained model, and how many candidates it reads in an hour-long episode. */
  reranker: z.optional(z.object({ textModel: z.string(), candidatesPerHour: positive })),
  /** The fitted weight of each column of evidence. */
  combiner: z.optional(z.record(z.string(), z.number())),
  /** The columns that the ranker reads, and the chapters an hour that it leans towards. */
  ranker: z.optional(z.object({ columns: z.array(z.string()), chaptersPerHour: positive })),
  network: z.object({
    layers: count,
    /** In each direction. */
    units: count,
    fusion: z.enum(['early', 'late']),
    dropout: z.number(),
    /** Wider features are first squeezed to this width. Without it they go in whole. */
    bottleneck: z.optional(count),
    /** A boundary is read off the sentence that ends a chapter, not the one that starts the next. */
    marksEnds: z.optional(z.boolean()),
  }),
  /** Where set, the network steps through words, not sentences. */
  unit: z.optional(z.literal('word')),
  decoder: DecoderConfig,
  /** The preset that it was trained by, and so is adapted by. */
  preset: z.optional(z.string()),
});

export type Design = z.infer<typeof Design>;

/** A trained boundary model. Each weight's name starts with that of the part that learned it. */
export interface Model extends Design {
  weights: Weights;
}

/** The file is safetensors, with the design as JSON in its metadata. */
export async function writeModel(path: string, { weights, ...design }: Model): Promise<void> {
  const metadata = {
    format: 'segue-model',
    version: String(FORMAT_VERSION),
    design: JSON.stringify(design),
    checksum: digestWeights(weights),
  };
  await writeFileAtomic(path, encodeSafetensors({ weights, metadata }));
}

export async function readModel(path: string): Promise<Model> {
  const { weights, metadata } = await readSafetensors(path);
  if (metadata.format !== 'segue-model') {
    throw new SegueError('model', `${path} is not a Segue model; name a file that \`segue train\` wrote.`);
  }
  if (Number(metadata.version) > FORMAT_VERSION) {
    throw new SegueError('model', `${path} was made by a newer Segue; upgrade to use it.`);
  }
  try {
    if (metadata.checksum !== digestWeights(weights)) throw new Error('The checksum is wrong');
    const stored = { design: JSON.parse(metadata.design!), weights };
    const current = metadata.version === '1' ? fromVersion1(stored) : stored;
    return { ...Design.parse(current.design), weights: current.weights };
  } catch (cause) {
    throw new SegueError('model', `${path} is damaged; replace it with a whole copy.`, { cause });
  }
}
