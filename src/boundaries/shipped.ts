import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const FOLDER = fileURLToPath(new URL('../../models', import.meta.url));

/** The package's model for a language. English has one of its own, and all others share one. */
export function shippedModel(language = 'en'): string {
  return join(FOLDER, `${language === 'en' ? 'english' : 'multilingual'}.safetensors`);
}

export async function shippedModelFiles(): Promise<string[]> {
  const files = (await readdir(FOLDER, { withFileTypes: true })).filter((entry) => entry.isFile());
  return files.map(({ name }) => join(FOLDER, name)).sort();
}
