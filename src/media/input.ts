import { CustomSource, Input, type InputFormat, Logging, LogLevel } from 'mediabunny';
import type { MediaFile } from './media-file.ts';

// It prints a line for each track that it doesn't know, such as one of chapters' pictures.
Logging.level = LogLevel.Silent;

/** Lets Mediabunny read an open file as one of `formats`. The input holds nothing that needs closing. */
export function inputFrom(file: MediaFile, formats: InputFormat[]): Input {
  const source = new CustomSource({
    getSize: (): number => file.size,
    // A plain array, since a Buffer's `slice` doesn't copy.
    read: async (start, end): Promise<Uint8Array> =>
      new Uint8Array((await file.peek(start, end - start)).buffer),
    prefetchProfile: 'fileSystem',
    // A read ahead may find the file closed. One that is needed fails the call that waits for it.
    handleUnhandledError: (): void => {},
  });
  return new Input({ source, formats });
}
