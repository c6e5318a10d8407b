import { z } from 'zod/mini';
import { SegueError } from '../core/errors.ts';
import { writeFileAtomic } from '../files/atomic.ts';
import { digestWeights, encodeSafetensors, readSafetensors } from '../nn/safetensors.ts';
import type { Weights } from '../nn/tensor.ts';

const FORMAT_VERSION = 1;

const count = z.int().check(z.positive());

const Design = z.object({
  /** In the order of the network's inputs. */
  encoders: z.array(z.object({ name: z.string(), width: count })),
  /** The pretrained model behind the text encoders: a name on Hugging Face, or a folder. */
  textModel: z.string(),
  /** Where set, a larger pretrained model that reads the words around each likely boundary again. */
  reviewer: z.optional(z.string()),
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
  /** Above 1, weaker candidates become chapters. */
  eagerness: z.number(),
  /** The chapters in an hour-long episode of the shows that it learned from. Doubtful counts lean towards it. */
  pace: z.optional(z.number().check(z.positive())),
  /** Where set, every sentence that scores above it starts a chapter, and `eagerness` goes unused. */
  threshold: z.optional(z.number()),
  /** The preset that it was trained by, and so is adapted by. */
  preset: z.optional(z.string()),
});

export type Design = z.infer<typeof Design>;

/** A trained segmenter. Its weights are named `segmenter.…`, `reviewer.…`, or after the encoder that learned them. */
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
    return { ...Design.parse(JSON.parse(metadata.design!)), weights };
  } catch (cause) {
    throw new SegueError('model', `${path} is damaged; replace it with a whole copy.`, { cause });
  }
}
