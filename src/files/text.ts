import { readFile } from 'node:fs/promises';
import { withFile } from './file-error.ts';

export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

export async function readText(path: string): Promise<string> {
  return decodeText(await withFile('read', path, () => readFile(path)));
}
