import pickleparser from 'pickleparser';

/** What stands in for each Python name that a pickle may call, as `module.name`. */
export type StandIns = Record<string, (...parts: never[]) => unknown>;

/** Reads pickles, one after another, as data. Nothing that they name is looked up or run. */
export class PickleReader {
  readonly #bytes: pickleparser.BufferReader;
  readonly #parser: pickleparser.Parser;

  /** Dictionaries become Maps, and lists and tuples arrays. `persistent` resolves references to outside data. */
  constructor(bytes: Uint8Array, standIns: StandIns, persistent: (id: never) => unknown = (id) => id) {
    const resolve = (module: string, name: string) => {
      const standIn = standIns[`${module}.${name}`];
      if (!standIn) throw new Error(`it names ${module}.${name}, which is not data`);
      return (...parts: never[]) => standIn(...parts);
    };
    this.#bytes = new pickleparser.BufferReader(bytes);
    this.#parser = new pickleparser.Parser({
      nameResolver: { resolve: resolve as () => () => unknown },
      persistentResolver: { resolve: persistent as () => unknown },
      unpicklingTypeOfDictionary: 'Map',
    });
  }

  /** How many bytes have been read. */
  get position(): number {
    return this.#bytes.position;
  }

  next(): unknown {
    return this.#parser.read(this.#bytes);
  }
}
