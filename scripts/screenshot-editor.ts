// Makes docs/editor.png from the example show, as Segue chapters it. Needs chromium and ffmpeg.
import { execFileSync } from 'node:child_process';
import { copyFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { launchChromium, startSegue } from '../test/support/server.ts';

const inRepository = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));
const folder = await mkdtemp(join(tmpdir(), 'segue-screenshot-'));
for (const kind of ['mp3', 'vtt']) {
  const copy = join(folder, `Small Wonders.${kind}`);
  await copyFile(inRepository(`examples/show.${kind}`), copy);
}

const server = await startSegue(['review', folder]);
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1240, height: 740 }, deviceScaleFactor: 1.5 });
  await page.goto(server.address);
  await page.locator('.waveform[aria-busy=false] canvas').first().waitFor({ timeout: 0 });
  await page.keyboard.press('ArrowDown');
  await page.locator('.alternatives').waitFor();
  await page.locator('.line[aria-current=true] + .line + .line').hover();

  const png = await page.screenshot({ animations: 'disabled' });
  // A palette makes the file a third of the size.
  const palette = 'split[a][b];[a]palettegen=reserve_transparent=0[p];[b][p]paletteuse=dither=none';
  const output = inRepository('docs/editor.png');
  execFileSync('ffmpeg', ['-v', 'error', '-y', '-i', '-', '-vf', palette, output], { input: png });
} finally {
  await browser.close();
  await server.stop();
  await rm(folder, { recursive: true });
}
