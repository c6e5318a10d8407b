import { fileURLToPath } from 'node:url';
import { AddressGuard } from '../net/address-guard.ts';
import type { LocalCopies } from '../net/local-copies.ts';

/** A file, wherever it is: a path, a URL, or its contents. A web or Node stream is an `AsyncIterable`. */
export type FileInput = string | URL | Uint8Array | ArrayBuffer | Blob | AsyncIterable<Uint8Array>;

/** Gives the path of a `FileInput`, through a temporary copy if it has none. Anything else is handed back. */
export async function pathOf<Other>(
  input: FileInput | Other,
  kind: 'media' | 'text',
  copies: LocalCopies,
): Promise<string | Other> {
  if (input instanceof URL && input.protocol === 'file:') return fileURLToPath(input);
  if (input instanceof URL || (typeof input === 'string' && /^https?:\/\//i.test(input))) {
    return copies.fetch(String(input), kind, new AddressGuard());
  }
  if (input instanceof Uint8Array) return copies.save([input], kind);
  if (input instanceof ArrayBuffer) return copies.save([new Uint8Array(input)], kind);
  if (input instanceof Blob) return copies.save(input.stream(), kind, (input as Partial<File>).name);
  if (Symbol.asyncIterator in Object(input)) return copies.save(input as AsyncIterable<Uint8Array>, kind);
  return input as string | Other;
}
