/** ID3v2.3 or v2.4. */
export type Version = 3 | 4;

export interface Frame {
  id: string;
  flags: number;
  /** As stored. `contentOf` undoes what the flags say was done to it. */
  body: Buffer;
}

export interface Tag {
  version: Version;
  frames: Frame[];
  /** What follows the last frame: zeros, as a rule. */
  padding: Buffer;
}
