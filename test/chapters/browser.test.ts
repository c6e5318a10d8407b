import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import * as inNode from '../../src/formats.ts';
import { root, scratchFolder } from '../support/cli.ts';
import { missing } from '../support/programs.ts';
import { launchChromium } from '../support/server.ts';

/** Its source is sent to the page, so it may use nothing from this file. */
function convertSamples({ parseChapters, formatChapters, parseTranscript, formatTranscript }) {
  const list = { ...parseChapters('start;title\n0;Grüße\n1:30;"Tides; weirs"'), generated: true };
  const speech =
    'Der Fluss stieg die ganze Nacht, und am Morgen standen die unteren Felder schon unter Wasser.';
  const transcript = parseTranscript(`start,end,text\n1,7,"${speech}"`);
  const texts = ['json', 'podlove', 'cue', 'edl'].map((format) => formatChapters(list, format));
  return [
    ...texts,
    ...texts.map((text) => parseChapters(text)),
    transcript.language,
    formatTranscript(transcript, 'srt'),
  ];
}

test.skipIf(missing('chromium'))(
  'segue-chapters/formats bundles small, and works in Chromium as in Node',
  async () => {
    const folder = scratchFolder();
    mkdirSync(join(folder, 'node_modules'));
    symlinkSync(root, join(folder, 'node_modules/segue-chapters'), 'junction');
    const input = join(folder, 'page.js');
    writeFileSync(input, "import * as formats from 'segue-chapters/formats';\nwindow.formats = formats;");
    const { output } = await build({
      root: folder,
      logLevel: 'silent',
      build: { write: false, rolldownOptions: { input } },
    });
    const [{ code, moduleIds }, ...others] = output;
    expect([others, moduleIds.filter((id) => /browser-external|^node:/.test(id))]).toEqual([[], []]);
    expect(gzipSync(code).length).toBeLessThan(200_000);

    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.addScriptTag({ content: code, type: 'module' });
    await page.waitForFunction('window.formats');
    expect(await page.evaluate(`(${convertSamples})(window.formats)`)).toEqual(convertSamples(inNode));
  },
);
