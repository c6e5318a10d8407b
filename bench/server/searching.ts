import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import type { Transcript } from '../../src/core/transcript.ts';
import { startSegue } from '../../test/support/server.ts';
import { root } from '../support/measure.ts';
import { printTable, type Row } from '../support/table.ts';
import { mainThreadClock } from './editing.ts';

/** From a letter that is in every sentence to words that are in none. */
const QUERIES = ['e', 'the', 'water', 'what do you think', 'zebra crossing'];

const typeAndPaint = (query: string): string => `new Promise((resolve) => {
  const field = document.querySelector('#search');
  field.value = ${JSON.stringify(query)};
  field.dispatchEvent(new Event('input'));
  requestAnimationFrame(() => setTimeout(resolve));
})`;

/** Times searches from the key to the painted page. The example's page is given `transcript`, so no model reads it. */
export async function measureSearching(
  browser: Browser,
  transcript: Transcript,
  work: string,
): Promise<void> {
  const server = await startSegue([
    'review',
    join(root, 'examples/show.vtt'),
    '-o',
    join(work, 'searching.json'),
  ]);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const { sentences, duration } = transcript;
  try {
    await page.route('**/result', async (route) => {
      const result = (await (await route.fetch()).json()) as object;
      await route.fulfill({ json: { ...result, sentences, duration, scores: sentences.map(() => 0) } });
    });
    await page.goto(server.address);
    await page.locator('#search').focus({ timeout: 0 });
    const clock = await mainThreadClock(page);
    const rows: Row[] = [];
    for (const query of QUERIES) {
      const before = await clock();
      await page.evaluate(typeAndPaint(query));
      const milliseconds = 1000 * ((await clock()) - before);
      rows.push({
        Query: query,
        Found: await page.locator('search output').innerText(),
        'CPU (ms)': milliseconds,
      });
    }
    printTable(`Searching ${(duration / 3600).toFixed(1)} hours, ${sentences.length} sentences`, rows);
  } finally {
    await page.close();
    await server.stop();
  }
}
