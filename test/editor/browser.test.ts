import { execFileSync } from 'node:child_process';
import { copyFileSync, cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { formatClock } from '../../src/core/time.ts';
import { readTranscript } from '../../src/transcripts/read.ts';
import { example } from '../support/audio.ts';
import { scratchFolder } from '../support/cli.ts';
import { missing } from '../support/programs.ts';
import { seekingErrors } from '../support/seeking.ts';
import { launchChromium, startSegue } from '../support/server.ts';

const AWKWARD = 'R&D <img src=x onerror=alert(1)> --> Über =1+1 \\';
const reference = JSON.parse(readFileSync(example('reference.json'), 'utf8')).chapters;
const { sentences, duration } = await readTranscript(example('vtt'));
const sentenceOf = (chapter) =>
  sentences.findIndex(({ start }) => start >= reference[chapter].startTime - 0.5);
const eventually = (read) => expect.poll(read, { timeout: 60_000 });

describe.skipIf(missing('chromium') || missing('ffmpeg'))('the editor in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  /** Opens a copy of the example. Most tests give it its true chapters, so that no model decides their course. */
  async function review(extensions, args = ['.']) {
    const folder = scratchFolder();
    for (const extension of extensions) {
      copyFileSync(example(extension), join(folder, `show.${extension.replace('reference', 'chapters')}`));
    }
    const start = async (...flags) => {
      const server = await startSegue(['review', ...args, ...flags], { cwd: folder });
      onTestFinished(() => server.stop());
      return server;
    };
    const server = await start();
    const page = await browser.newPage({
      viewport: { width: 1280, height: 900 },
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('request', (request) => request.url().startsWith(server.origin) || faults.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    page.setDefaultTimeout(60_000);
    await page.goto(server.address);

    const file = join(folder, 'show.chapters.json');
    return {
      folder,
      file,
      page,
      server,
      start,
      button: (name) => page.getByRole('button', { name, exact: true }),
      press: async (...keys) => {
        for (const key of keys) await page.keyboard.press(key);
      },
      titles: async () => {
        await page.locator('.title').first().waitFor();
        return page.locator('.title').evaluateAll((inputs) => inputs.map(({ value }) => value));
      },
      saved: async () => {
        await page.getByText('Saved', { exact: true }).waitFor();
        return JSON.parse(readFileSync(file, 'utf8')).chapters;
      },
    };
  }

  test('by mouse: move, add, delete, rename, undo, reload, embed, and read the file back', async () => {
    const { page, folder, file, button, titles, saved } = await review(['mp3', 'vtt', 'reference.json']);
    expect(await titles()).toEqual(reference.map(({ title }) => title));
    await page.locator('.waveform canvas').first().waitFor();
    expect(readFileSync(file)).toEqual(readFileSync(example('reference.json')));

    const target = sentences[sentenceOf(2) + 3].start;
    const lanes = await page.locator('.lanes').boundingBox();
    await page.getByRole('slider', { name: `Start of ${reference[2].title}` }).hover();
    await page.mouse.down();
    await page.mouse.move(lanes.x + (lanes.width * (target + 0.3)) / duration, lanes.y + 80, { steps: 4 });
    await page.mouse.up();
    expect((await saved())[2].startTime).toBeCloseTo(target, 0);

    await page.mouse.dblclick(lanes.x + (lanes.width * 250) / duration, lanes.y + 80);
    await eventually(async () => (await titles()).length).toBe(reference.length + 1);
    await button('Undo').click();

    const line = page.locator('.line', { hasText: sentences[sentenceOf(1) + 4].text });
    await line.hover();
    await line.getByRole('button', { name: 'Start a new chapter here' }).click();
    await eventually(() => page.locator('.untitled').count()).toBe(0);
    await page.locator('.title').nth(2).fill(AWKWARD);
    await button('Link and picture').click();
    await page.getByRole('textbox', { name: 'Link' }).fill('https://example.com/?a=1&b=2');
    const picture = join(folder, 'cover.png');
    await page.screenshot({ path: picture, clip: { x: 0, y: 0, width: 32, height: 32 } });
    await page.getByLabel('Choose a picture').setInputFiles(picture);
    await button('Remove the picture').waitFor();

    for (const row of [4, 5]) {
      await page.locator('.title').nth(row).click();
      await button('Delete the chapter').click();
    }
    await button('Undo').click();
    const expected = reference
      .map(({ title }) => title)
      .toSpliced(3, 1)
      .toSpliced(2, 0, AWKWARD);
    const chapters = await saved();
    expect(chapters.map(({ title }) => title)).toEqual(expected);
    expect(chapters[2]).toMatchObject({
      url: 'https://example.com/?a=1&b=2',
      img: expect.stringMatching(/^data:/),
    });

    await page.reload();
    expect(await titles()).toEqual(expected);
    expect(await page.getByRole('heading', { name: AWKWARD }).count()).toBe(1);

    await page.locator('.title').nth(2).click();
    await button('Link and picture').click();
    await button('Remove the picture').click();
    expect((await saved())[2].img).toBeUndefined();

    await button('Publish').click();
    await eventually(() => page.getByLabel('Preview').inputValue()).toContain(AWKWARD);
    await button('Copy').click();
    await button('Copied').waitFor();
    expect(await page.evaluate('navigator.clipboard.readText()')).toMatch(
      /^00:00 Introduction\n00:26 Keeping/,
    );
    await button('Podcast feed').click();
    await page.getByText('<podcast:chapters url=').waitFor();
    await page.getByLabel('Format').selectOption('vtt');
    await eventually(() => page.getByLabel('Preview').inputValue()).toMatch(/^WEBVTT/);
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download').click()]);
    expect(download.suggestedFilename()).toBe('show.chapters.vtt');
    expect(readFileSync(await download.path(), 'utf8')).toMatch(/^WEBVTT/);

    await button('Embed').click();
    await page.getByText('show.mp3 has its chapters').waitFor();
    const probe = execFileSync('ffprobe', [
      '-v',
      'error',
      '-show_chapters',
      '-of',
      'json',
      join(folder, 'show.mp3'),
    ]);
    expect(
      JSON.parse(probe).chapters.map(({ start_time, tags }) => [Number(start_time), tags.title]),
    ).toEqual(chapters.map(({ startTime, title }) => [startTime, title]));

    await button('Close').click();
    await button('Publish').click();
    await button('Embed').click();
    await button('Replace them').click();
    await page.getByText('show.mp3 has its chapters').waitFor();
  });

  test('by keyboard, with no audio: the same edits, through a killed server and a changed file', async () => {
    const { page, file, server, start, button, press, titles, saved } = await review([
      'vtt',
      'reference.json',
    ]);
    await titles();
    await press('ArrowDown', 'Shift+ArrowRight');
    expect((await saved())[1].startTime).toBe(sentences[sentenceOf(1) + 1].start);

    await press('ArrowRight', 'ArrowRight', 'ArrowRight', 'a', 'r', 'Backspace', 'Enter');
    await eventually(async () => (await titles())[2]).not.toBe('');
    await press('r', 'Backspace');
    await page.keyboard.type('A word from a friend');
    await press('Enter', 'd');
    expect((await saved())[2]).toMatchObject({
      startTime: sentences[sentenceOf(1) + 4].start,
      title: 'A word from a friend',
      segue: { kind: 'advert' },
    });

    await press('ArrowDown', 'm', 'ArrowDown', 'Delete');
    expect((await titles()).slice(3)).toEqual([reference[2].title, reference[5].title]);
    await press('Control+z', 'Control+z', 'Control+Shift+z');
    expect((await saved()).slice(3).map(({ title }) => title)).toEqual(
      [2, 4, 5].map((at) => reference[at].title),
    );

    // The server dies after writing an edit, and before answering.
    const die = async (route) => {
      await route.fetch();
      await server.stop('SIGKILL');
      await route.abort();
    };
    await page.route('**/chapters', die, { times: 1 });
    await page.locator('.title').first().fill('Written, but not answered');
    await page.getByText('Not saved').waitFor();
    await page.locator('.title').first().fill('Typed while it was down');
    await start('--port', new URL(server.origin).port);
    expect((await saved())[0].title).toBe('Typed while it was down');

    const theirs = readFileSync(file, 'utf8').replace('Typed while it was down', 'Theirs');
    for (const [choice, winner] of [
      ['Keep my version', 'Mine 0'],
      ['Load the file', 'Theirs'],
    ]) {
      writeFileSync(file, theirs);
      await page
        .locator('.title')
        .first()
        .fill(winner === 'Theirs' ? 'Mine 1' : winner);
      await button(choice).waitFor();
      expect(readFileSync(file, 'utf8')).toBe(theirs);
      await button(choice).click();
      expect((await saved())[0].title).toBe(winner);
      expect((await titles())[0]).toBe(winner);
    }
  });

  test('a dropped episode: nothing is saved until an edit, and the slider leaves edits alone', async () => {
    const { page, folder, press, titles } = await review([], []);
    await page.locator('input[type=file]').setInputFiles([example('vtt'), example('mp3')]);
    await titles();
    const file = join(folder, 'segue-episodes/show.chapters.json');

    const { text, start } = sentences[sentenceOf(3) + 4];
    await page.getByRole('button', { name: text }).click();
    await eventually(() => page.evaluate('document.querySelector("audio").currentTime')).toBeGreaterThan(
      start + 0.3,
    );
    await press('Space');
    await page.getByRole('button', { name: 'Play', exact: true }).waitFor();
    expect(existsSync(file)).toBe(false);

    await page.getByRole('button', { name: text }).click();
    await press('Space', 'a', 'r');
    await page.keyboard.type('Mine');
    await press('Enter');
    const before = await titles();
    await page.getByRole('slider', { name: 'Number of chapters' }).focus();
    await press('End');
    const most = await titles();
    await press('Home');
    const fewest = await titles();
    expect(fewest.length).toBeLessThan(most.length);
    expect([most.includes('Mine'), fewest.includes('Mine')]).toEqual([true, true]);
    await press('Control+z');
    await eventually(async () => (await titles()).length).toBe(before.length);

    await press('n');
    const boundary = await page.locator('.chapter[aria-current=true] .start').innerText();
    await page.getByRole('button', { name: 'Pause' }).waitFor();
    await page.getByRole('button', { name: 'Play', exact: true }).waitFor();
    expect(formatClock(await page.evaluate('document.querySelector("audio").currentTime + 0.001'))).toBe(
      boundary,
    );

    await page.getByText('Saved', { exact: true }).waitFor();
    expect(JSON.parse(readFileSync(file, 'utf8')).segue.generated).toBeUndefined();
    await page.getByRole('link', { name: 'Segue: all episodes' }).click();
    await page.getByRole('link', { name: 'show Reviewed' }).waitFor();
  });

  test('checking every boundary saves nothing until Approve, and a near miss is one click away', async () => {
    const { page, file, button, press, titles, saved } = await review(['vtt']);
    const count = (await titles()).length;
    await press('n', ...'y'.repeat(count - 1));
    await page.getByText('Every boundary is checked', { exact: true }).waitFor();
    expect(existsSync(file)).toBe(false);
    await button('Approve').click();
    expect(await saved()).toHaveLength(count);

    writeFileSync(file, JSON.stringify({ version: '1.2.0', chapters: [reference[0]] }));
    await page.evaluate('dispatchEvent(new Event("focus"))');
    await eventually(titles).toEqual([reference[0].title]);
    await page.getByRole('button', { name: 'Add the suggested chapter' }).first().click();
    expect(await saved()).toHaveLength(2);
  });

  test('the list tells two shows’ episodes of one name apart', async () => {
    const archive = scratchFolder();
    for (const show of ['morning', 'evening']) cpSync(example('vtt'), join(archive, show, 'monday.vtt'));
    const { page } = await review([], [archive]);
    await eventually(() => page.locator('.episodes .footnote').allInnerTexts()).toEqual([
      'evening',
      'morning',
    ]);
  });

  test('playback lands within 100 ms of a mark in a VBR MP3 with no index', async () => {
    expect(Math.max(...(await seekingErrors(browser, scratchFolder())))).toBeLessThan(0.1);
  });
});
