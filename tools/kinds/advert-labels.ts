import { join } from 'node:path';
import type { Span } from '../../src/core/time.ts';
import { readText } from '../../src/files/text.ts';

/** Where a language model, reading an episode's transcript, found its adverts. */
export interface AdvertLabels {
  /** The transcript's path under the data's `podcasts` folder, without its extension. */
  name: string;
  show: string;
  adverts: Span[];
  /** Neither advert nor talk: a show's plugs for itself, and the banter around a read. Nothing is learned or scored there. */
  unsure: Span[];
}

function parseSpans(field = ''): Span[] {
  return [...field.matchAll(/([\d.]+)-([\d.]+)/g)].map(([, start, end]) => ({
    start: Number(start),
    end: Number(end),
  }));
}

export async function readAdvertLabels(): Promise<AdvertLabels[]> {
  const lines = (await readText(join(import.meta.dirname, 'adverts.tsv'))).split('\n');
  return lines
    .filter((line) => line && !line.startsWith('#'))
    .map((line) => {
      const [name = '', adverts, unsure] = line.split('\t');
      // Lectures count as one show, and so do meetings.
      const show = /^more\/(lectures|meetings)/.exec(name)?.[1] ?? name.split('/').at(-2)!;
      return { name, show, adverts: parseSpans(adverts), unsure: parseSpans(unsure) };
    });
}
