import { rm } from 'node:fs/promises';
import type { Browser, Locator, Page } from 'playwright-core';
import { median, quantile } from '../../src/core/statistics.ts';
import { stemOf } from '../../src/files/episodes.ts';
import { startSegue } from '../../test/support/server.ts';
import { printTable, type Row } from '../support/table.ts';

const STEPS = 60;

/** Resolves, on the page's own clock, once the chapters and the waveform have been painted. */
const READY = `new Promise(function look(resolve) {
  const drawn = document.querySelector('.waveform div div')?.shadowRoot.querySelector('canvas');
  requestAnimationFrame(() => (drawn ? resolve(performance.now() / 1000) : look(resolve)));
})`;

const RECORD_FRAMES = `{
  const frames = (window.recorded = []);
  const note = (time) => frames === window.recorded && frames.push(time) && requestAnimationFrame(note);
  requestAnimationFrame(note);
}`;

/** A clock of the processor seconds that the page's main thread has used. */
export async function mainThreadClock(page: Page): Promise<() => Promise<number>> {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  return async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')!.value;
}

/** Runs a gesture step by step, and reports the page's frames and its main thread's work meanwhile. */
async function timeGesture(page: Page, name: string, step: (index: number) => Promise<void>): Promise<Row> {
  const busy = await mainThreadClock(page);
  await page.evaluate(RECORD_FRAMES);
  const before = await busy();
  for (let index = 0; index < STEPS; index++) await step(index);
  const seconds = (await busy()) - before;
  const frames = await page.evaluate<number[]>('window.recorded');
  const gaps = frames.slice(1).map((time, index) => time - frames[index]!);
  return {
    Gesture: name,
    'CPU a step (ms)': (1000 * seconds) / STEPS,
    'Median frame (ms)': median(gaps),
    '95th percentile (ms)': quantile(gaps, 0.95),
  };
}

async function timeDrag(page: Page, name: string, target: Locator, pixels: number): Promise<Row> {
  const { x, y, width, height } = (await target.boundingBox())!;
  const moveTo = (offset: number): Promise<void> => page.mouse.move(x + width / 2 + offset, y + height / 2);
  await moveTo(0);
  await page.mouse.down();
  const row = await timeGesture(page, name, (index) => moveTo(pixels * Math.sin(index / 6)));
  await page.mouse.up();
  return row;
}

async function timeWheel(page: Page, name: string, target: string, [x, y]: [number, number]): Promise<Row> {
  await page.locator(target).hover();
  return timeGesture(page, name, () => page.mouse.wheel(x, y));
}

/** Opens an analysed episode, then zooms, scrolls and drags in it. Chromium draws without a GPU here. */
export async function measureEditing(browser: Browser, media: string, runs: number): Promise<void> {
  await rm(`${stemOf(media)}.chapters.json`, { force: true });
  let server = await startSegue(['review', media]);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  try {
    await page.goto(server.address);
    await page.locator('.waveform[aria-busy=false]').waitFor({ timeout: 0 });
    const seconds: number[] = [];
    for (let run = 0; run < runs; run++) {
      await page.goto(server.address, { waitUntil: 'commit' });
      seconds.push(await page.evaluate<number>(READY));
    }
    const opening = {
      Chapters: await page.locator('.chapter').count(),
      'Ready to edit (s)': median(seconds),
    };

    const handles = page.locator('.handle');
    const middleHandle = async (): Promise<Locator> => handles.nth(Math.floor((await handles.count()) / 2));
    printTable('Editing it', [
      await timeDrag(page, 'Drag a boundary, zoomed out', await middleHandle(), 40),
      await timeWheel(page, 'Zoom in', '.lanes', [0, -15]),
      await timeWheel(page, 'Scroll the timeline', '.lanes', [30, 0]),
      await timeDrag(page, 'Drag a boundary, zoomed in', await middleHandle(), 80),
      await timeWheel(page, 'Scroll the transcript', '.lines', [0, 200]),
      await timeDrag(page, 'Slide the number of chapters', page.getByLabel('Number of chapters'), 50),
    ]);

    await page.getByText('Saved', { exact: true }).waitFor();
    await server.stop();
    server = await startSegue(['review', media]);
    await page.goto(server.address, { waitUntil: 'commit' });
    printTable('Opening an analysed four-hour episode', [
      { ...opening, 'On a new server, from the cache (s)': await page.evaluate<number>(READY) },
    ]);
  } finally {
    await page.close();
    await server.stop();
  }
}
