export interface TransformerSize {
  num_hidden_layers: number;
  hidden_size: number;
}

/** The files of a pretrained model that a stage reads. */
export interface Asset {
  /** A name on Hugging Face, or a folder. `models/catalogue.ts` pins those that Segue itself chooses. */
  model: string;
  /** Besides its weights. */
  files: readonly string[];
  /** Where only some of its layers are read: how many, from the bottom, given its `config.json`. */
  layersRead?(config: TransformerSize): number;
}

/** One step from an episode to its chapters, as `pipeline/stages.ts` lists it. */
export interface Stage {
  /** A name and a version, such as `titles 2`. Raise the version when the same input would give another result. */
  id: string;
  assets: readonly Asset[];
}
