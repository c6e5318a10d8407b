import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { formatChapters } from '../../src/chapters/formats.ts';
import { readTranscript } from '../../src/transcripts/read.ts';
import { example } from '../support/audio.ts';
import { launchChromium, startSegue } from '../support/server.ts';
import { openGate } from './gate.ts';

export const reference = JSON.parse(readFileSync(example('reference.json'), 'utf8')).chapters;
export const TITLES = reference.map(({ title }) => title);
export const { sentences, duration } = await readTranscript(example('vtt'));
export const sentenceOf = (chapter) =>
  sentences.findIndex(({ start }) => start >= reference[chapter].startTime - 0.5);
/** Starts that the model is made to propose beside the true ones, in the middle of the second and third chapters. */
export const NEAR_MISSES = [1, 2].map((chapter) => sentences[sentenceOf(chapter) + 4].start);
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** The example's true chapters as Segue would save them. The check takes them from the last to the second. */
export function generated(change = (chapter, _index) => chapter) {
  const chapters = reference.map(({ startTime, title }, index) =>
    change({ start: startTime, title, confidence: 1 - index / 10 }, index),
  );
  return formatChapters({ chapters, generated: true }, 'json');
}

/** A toast goes after a few seconds, however slow the machine. */
const KEEP_TOAST = `new MutationObserver(() => {
  window.lastToast = document.querySelector('.toast')?.textContent || window.lastToast;
}).observe(document, { childList: true, characterData: true, subtree: true })`;

/** A page that fails its test on an uncaught error, or on a request to anywhere but this machine. */
export async function newPage(browser, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on(
    'request',
    (request) => /^(blob:|data:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()),
  );
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  // The first page waits for the models to download.
  page.setDefaultTimeout(300_000);
  await page.addInitScript(KEEP_TOAST);
  return page;
}

/** Answers for the title model, in tests that are not about it. */
export function quickTitles(route) {
  const { starts, only } = route.request().postDataJSON();
  const json = only.map((index) => ({
    title: `From ${Math.floor(starts[index])}`,
    alternatives: ['Another'],
  }));
  return route.fulfill({ json });
}

/** Fixes what the model proposes, so that a better model doesn't change a test's course. */
async function knownCandidates(route) {
  const starts = [...reference.slice(1).map(({ startTime }) => startTime), ...NEAR_MISSES];
  const candidates = starts.map((start, rank) => ({ start, confidence: 0.9 - rank / 20 }));
  await route.fulfill({ json: { ...(await (await route.fetch()).json()), candidates, warnings: [] } });
}

/** What tests do on an episode's page, whose chapters are in `file`. */
export function drive(page, file) {
  const titles = async () => {
    await page.locator('.title').first().waitFor();
    return page.locator('.title').evaluateAll((inputs) => inputs.map(({ value }) => value));
  };
  const settle = () =>
    page.waitForFunction(
      () => document.querySelector('.saved, .unwritten') && !document.querySelector('.title.pending'),
    );
  const contents = () => (existsSync(file) ? readFileSync(file, 'utf8') : undefined);
  return {
    page,
    file,
    titles,
    settle,
    contents,
    title: (index) => page.locator('.title').nth(index),
    button: (name) => page.getByRole('button', { name, exact: typeof name === 'string' }),
    selected: () => page.locator('.chapter[aria-current=true] .title').inputValue(),
    said: () => page.evaluate('window.lastToast'),
    ticks: () => page.getByRole('img', { name: 'Checked' }).count(),
    press: async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    },
    saved: async () => {
      await settle();
      return JSON.parse(contents()).chapters;
    },
    reload: async () => {
      await page.reload();
      await titles();
    },
    /** Returns to the tab, as after a visit to another. */
    comeBack: () => page.evaluate('dispatchEvent(new Event("focus"))'),
  };
}

/**
 * One browser and one server for a file of tests. The example is opened where it lies, with its chapters
 * elsewhere, so that one cached analysis serves every test and every restart.
 */
export function sharedEditor(launch = launchChromium) {
  const folder = mkdtempSync(join(tmpdir(), 'segue-test-'));
  const file = join(folder, 'show.chapters.json');
  const shared = { browser: undefined, server: undefined, gate: undefined };
  const start = async () => {
    shared.server ??= await startSegue(['review', example('mp3'), '-o', file], { cwd: folder });
  };
  const stop = async (signal) => {
    const { server } = shared;
    shared.server = undefined;
    await server?.stop(signal);
  };
  beforeAll(async () => {
    shared.browser = await launch();
  });
  afterAll(async () => {
    await Promise.all([shared.browser.close(), shared.gate?.close(), stop()]);
    rmSync(folder, { recursive: true });
  });

  return {
    browser: () => shared.browser,
    /**
     * `text` is what the chapter file holds; `null` stands for no file.
     * Unless it `plays`, the playhead goes only where it is sent, so no key's effect depends on when it comes.
     */
    async open(text = generated(), { realModels = false, plays = false, ...options } = {}) {
      await shared.gate?.close();
      shared.gate = await openGate(() => shared.server?.origin);
      if (text === null) rmSync(file, { force: true });
      else writeFileSync(file, text);
      await start();
      const page = await newPage(shared.browser, options);
      if (!realModels)
        await Promise.all([page.route('**/titles', quickTitles), page.route('**/result', knownCandidates)]);
      if (!plays) await page.addInitScript('HTMLMediaElement.prototype.play = async () => {}');
      await page.goto(shared.server.address.replace(shared.server.origin, shared.gate.origin));
      const editor = drive(page, file);
      await page.locator('.title').first().waitFor();
      // The timeline draws it once it knows its width.
      await page.locator('.waveform').waitFor({ state: 'attached' });
      const listed = async () =>
        (await (await fetch(`${shared.server.origin}/v1/episodes`)).json()).episodes[0];
      return { ...editor, start, stop, listed };
    },
  };
}
