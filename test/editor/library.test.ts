import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { example, ffmpeg, OPENING } from '../support/audio.ts';
import { scratchFolder } from '../support/cli.ts';
import { IN_BROWSER, missing } from '../support/programs.ts';
import { formOf, launchChromium, startSegue } from '../support/server.ts';
import { drive, generated, newPage, quickTitles } from './support.ts';

const upload = (name, mimeType, contents) => ({ name, mimeType, buffer: Buffer.from(contents) });

async function review(folder, ...args) {
  const server = await startSegue(['review', ...args], { cwd: folder });
  onTestFinished(() => server.stop());
  return server;
}

const rowsOf = (page) => async () =>
  (await page.locator('.episodes a').allInnerTexts()).map((text) => text.replace(/\s+/g, ' '));

describe.skipIf(missing('chromium') || missing('ffmpeg'))('the library', IN_BROWSER, () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  test('is worked through from the least certain episode, and Back shows what was done', async () => {
    const folder = scratchFolder();
    const add = (stem, chapters) => {
      mkdirSync(join(folder, stem, '..'), { recursive: true });
      writeFileSync(join(folder, `${stem}.vtt`), OPENING);
      if (chapters) writeFileSync(join(folder, `${stem}.chapters.json`), chapters);
    };
    for (const stem of ['Episode 10', 'Episode 2', 'a/2024/ep1', 'b/2024/ep1']) add(stem);
    add('Sure', generated());
    add(
      'Unsure',
      generated((chapter) => ({ ...chapter, confidence: 0.2 })),
    );
    add('Done', readFileSync(example('reference.json')));
    const server = await review(folder, '.');
    const page = await newPage(browser);
    await page.route('**/titles', quickTitles);
    const ask = (path, method = 'GET') => fetch(`${server.origin}/v1/${path}`, { method });
    const [unsure] = (await (await ask('episodes')).json()).episodes;
    // The browser keeps a page for Back only so long, so the wait for the models comes first.
    const job = await (await ask(`episodes/${unsure.id}/analysis`, 'POST')).json();
    await (await ask(`jobs/${job.id}/events`)).text();
    await page.goto(server.address);
    const rows = rowsOf(page);
    await expect
      .poll(rows)
      .toEqual([
        'Unsure 0 of 5 checked · 33% sure To review',
        'Sure 0 of 5 checked · 82% sure To review',
        'Episode 2 New',
        'Episode 10 New',
        'ep1 a/2024 New',
        'ep1 b/2024 New',
        'Done Reviewed',
      ]);
    add('Episode 3');
    await expect.poll(rows).toContain('Episode 3 New');

    await page.evaluate('addEventListener("pageshow", ({ persisted }) => { window.restored = persisted; })');
    await page.getByRole('link', { name: 'Unsure' }).click();
    const { button, settle } = drive(page);
    await button('Approve').click();
    await settle();
    await page.evaluate('history.back()');
    await expect.poll(() => page.evaluate('window.restored').catch(() => {})).toBe(true);
    await expect
      .poll(() => page.evaluate('document.querySelector(".episodes li:last-child").textContent'))
      .toMatch(/^Unsure\s*Reviewed$/);

    await page.goto(server.address);
    await page.getByRole('link', { name: 'Unsure' }).click();
    await button('Next episode').click();
    await page.getByRole('heading', { name: 'Sure', exact: true }).waitFor();
  });

  test('says what it wants of a drop, keeps no failed one, and knows an episode again', async () => {
    const folder = scratchFolder();
    const inbox = join(folder, 'segue-episodes');
    const server = await review(folder);
    const page = await newPage(browser);
    await page.route('**/titles', quickTitles);
    await page.goto(server.address);
    const drop = (...files) => page.locator('input[type=file]').setInputFiles(files);
    const message = () => page.getByRole('alert').allInnerTexts().then(String);

    const session = await page.context().newCDPSession(page);
    await page.locator('.drop-zone').waitFor();
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await session.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
    await expect.poll(message).toContain('That is a folder');
    for (const [file, expected] of [
      [upload('cover.jpg', 'image/jpeg', [255, 216, 255]), /^cover.jpg is no episode; drop audio/],
      [upload('broken.mp3', 'audio/mpeg', 'nothing to hear'), /^broken.mp3 is not audio/],
      [
        upload('notes.txt', 'text/plain', 'We talk about bread today. Then the moons.'),
        /^notes.txt has no times/,
      ],
    ]) {
      await drop(file);
      await expect.poll(message).toMatch(expected);
    }
    expect(readdirSync(inbox)).toEqual([]);

    const mp3 = upload(
      'show.mp3',
      'audio/mpeg',
      readFileSync(ffmpeg(example('mp3'), '-t 26 -c copy', join(folder, 'short.mp3'))),
    );
    const companions = [
      upload('cover.jpg', 'image/jpeg', new Uint8Array(1e6)),
      upload('notes.txt', 'text/plain', 'Notes'),
      upload('words.vtt', '', OPENING),
    ];
    await drop(mp3, ...companions);
    const { title, titles, settle } = drive(page);
    await title(0).fill('Mine');
    await settle();
    await page.goto(server.address);
    await drop(mp3);
    expect((await titles())[0]).toBe('Mine');
    expect(readdirSync(inbox).sort()).toEqual(['show.chapters.json', 'show.mp3', 'show.vtt']);

    writeFileSync(join(inbox, 'failed.jpg'), 'left by an earlier release');
    await page.goto(server.address);
    await page.getByRole('button', { name: 'Remove failed' }).click();
    await page.getByRole('button', { name: 'Remove', exact: true }).click();
    await expect.poll(rowsOf(page)).toEqual([expect.stringMatching(/^show Dropped/)]);
    expect(readdirSync(inbox)).not.toContain('failed.jpg');
  });

  test('lists every drop under its old id after a restart, with a folder open', async () => {
    const folder = scratchFolder();
    cpSync(example('vtt'), join(folder, 'given.vtt'));
    const audio = (options, name) =>
      readFileSync(ffmpeg(example('mp3'), `-t 2 ${options}`, join(scratchFolder(), name)));
    const first = await review(folder, '.', '--out-dir', 'out');
    const ids = [];
    for (const file of [
      ['a.txt', OPENING],
      ['b.weba', audio('-f webm', 'b.weba')],
      ['c.3gp', audio('-c:a aac', 'c.3gp')],
    ]) {
      ids.push(
        (
          await (
            await fetch(`${first.origin}/v1/episodes`, { method: 'POST', body: formOf({ file }) })
          ).json()
        ).id,
      );
    }
    await first.stop();
    const { origin } = await review(folder, '.', '--out-dir', 'out');
    const { episodes } = await (await fetch(`${origin}/v1/episodes`)).json();
    expect(episodes.map(({ id, hasAudio }) => [id, hasAudio])).toEqual([
      [ids[0], false],
      [ids[1], true],
      [ids[2], true],
      [expect.any(String), false],
    ]);
  });
});

test('a second editor comes back on its port, so its page finds it', async () => {
  const env = { SEGUE_CACHE_DIR: scratchFolder() };
  const start = async (cwd) => {
    const server = await startSegue(['review'], { cwd, env, anyPort: false });
    onTestFinished(() => server.stop());
    return server;
  };
  const [first, folder] = [await start(scratchFolder()), scratchFolder()];
  const second = await start(folder);
  await Promise.all([first.stop(), second.stop()]);
  expect((await start(folder)).origin).toBe(second.origin);
});
