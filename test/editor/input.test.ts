import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { IN_BROWSER, missing } from '../support/programs.ts';
import {
  duration,
  generated,
  PHONE,
  reference,
  sentenceOf,
  sentences,
  sharedEditor,
  TITLES,
} from './support.ts';

const handleOf = (page, chapter) => page.getByRole('slider', { name: `Start of ${TITLES[chapter]}` });
async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

describe.skipIf(missing('chromium'))('the editor makes no edit that was not meant', IN_BROWSER, () => {
  const { open } = sharedEditor();

  test('a double click on another row selects a word of its title, and no control moves', async () => {
    const { page, title, titles, saved } = await open();
    const places = () =>
      page
        .locator('.chapters :is(.title, .actions button)')
        .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().y));
    const before = await places();
    await title(2).dblclick({ position: { x: 50, y: 15 }, delay: 50 });
    await page.keyboard.type('madam');
    expect(await places()).toEqual(before);
    expect(await titles()).toEqual(TITLES.with(2, 'The madam of Jupiter'));
    expect((await saved()).map(({ startTime }) => startTime)).toEqual(
      reference.map(({ startTime }) => startTime),
    );
  });

  test('a check stays on its boundary, wherever the playhead goes', async () => {
    const { page, press, saved, selected, said } = await open(generated(), { plays: true });
    await press('n', 'ArrowLeft', 'ArrowLeft', 'Delete');
    expect(await said()).toBe('Removed the boundary at 03:45.');
    await press('ArrowLeft', 'ArrowLeft', 'y');
    expect((await saved()).map(({ title, segue }) => [title, segue.unchecked.includes('start')])).toEqual(
      TITLES.slice(0, 5).map((title, index) => [title, index !== 4]),
    );
    await page.getByRole('button', { name: 'Play', exact: true }).waitFor();
    expect(await page.evaluate('document.querySelector("audio").currentTime')).toBeCloseTo(
      reference[3].startTime,
      1,
    );
    await press('Escape', 'ArrowLeft');
    expect(await selected()).toBe(TITLES[2]);
  });

  test('a held key, and a double click on a button, act once', async () => {
    const { page, button, titles } = await open();
    await page.locator('.near-miss').first().dblclick();
    expect(await titles()).toHaveLength(7);
    for (let repeat = 0; repeat < 4; repeat++) await page.keyboard.down('Backspace');
    await page.keyboard.up('Backspace');
    expect(await titles()).toHaveLength(6);
    await button('Delete the chapter').dblclick();
    expect(await titles()).toHaveLength(5);
  });

  test('R on a narrow screen that shows the transcript takes the next letters', async () => {
    const { page, button, titles } = await open(generated(), { viewport: { width: 700, height: 900 } });
    await button('Transcript').click();
    await page.keyboard.type('rmad');
    expect(await titles()).toEqual(TITLES.with(0, 'mad'));
  });

  test('the slider gives the keyboard back, and Escape cancels its drag', async () => {
    const { page, press, titles, selected, settle, contents } = await open();
    const slider = await page.getByLabel('Number of chapters').boundingBox();
    const slide = async (meanwhile) => {
      await page.mouse.move(slider.x + slider.width * 0.8, slider.y + 12);
      await page.mouse.down();
      await meanwhile();
      await page.mouse.move(slider.x + slider.width, slider.y + 12);
      await page.mouse.up();
      await settle();
    };
    await slide(() => press('Delete', 'Escape'));
    expect(contents()).toBe(generated());
    await slide(() => {});
    const most = await titles();
    expect(most.length).toBeGreaterThan(6);
    await press('n');
    const checked = await selected();
    await press('ArrowUp', 'ArrowLeft');
    expect(await titles()).toEqual(most);
    expect(await selected()).not.toBe(checked);
  });

  test('a drag moves a boundary to a sentence, unless Escape cancels it', async () => {
    const { page, press, saved, contents, titles } = await open();
    const target = sentences[sentenceOf(2) + 3].start;
    const lanes = await page.locator('.lanes').boundingBox();
    const xOf = (time) => lanes.x + (lanes.width * time) / duration;
    for (const keys of [['Delete', 'Escape'], []]) {
      expect(contents()).toBe(generated());
      await handleOf(page, 2).hover();
      await page.mouse.down();
      await page.mouse.move(xOf(target + 0.3), lanes.y + 80, { steps: 4 });
      await press(...keys);
      await page.mouse.up();
      await saved();
    }
    expect((await saved())[2].startTime).toBeCloseTo(target, 0);
    await page.mouse.dblclick(xOf(250), lanes.y + 80);
    expect(await titles()).toHaveLength(7);
  });

  test('Escape cancels typing, and undo works from a title', async () => {
    const { page, title, press, titles, settle, contents } = await open();
    await title(1).fill('Never mind');
    await press('Escape');
    await settle();
    expect([await titles(), contents()]).toEqual([TITLES, generated()]);
    await press('m');
    await title(3).click();
    await press('Control+z');
    expect(await titles()).toEqual(TITLES);
    await page.keyboard.type('!');
    expect((await titles())[4]).toBe(`${TITLES[4]}!`);
  });

  test('a dialog gives the keys back at once, and they work in any alphabet', async () => {
    const { page, press, titles } = await open();
    const both = () => {
      for (const key of [{ key: 'Escape' }, { key: 'ь', code: 'KeyM' }])
        document.activeElement.dispatchEvent(
          new KeyboardEvent('keydown', { ...key, bubbles: true, cancelable: true }),
        );
    };
    await press('?');
    await page.evaluate(both);
    expect([await titles(), await page.locator('dialog').count()]).toEqual([TITLES.toSpliced(1, 1), 0]);
  });

  test('A refuses a chapter of a second or two', async () => {
    const early = generated((chapter, index) => ({ ...chapter, start: chapter.start - (index && 1.5) }));
    const { press, titles, said } = await open(early);
    await press('ArrowDown', 'ArrowRight', 'a');
    expect([await titles(), await said()]).toEqual([
      TITLES,
      expect.stringContaining('shorter than 5 seconds'),
    ]);
  });

  test('typing stays in its title when another tab deletes a chapter, even that one', async () => {
    const { page, file, title, titles, comeBack, button, settle } = await open();
    const without = (...gone) =>
      JSON.stringify({ chapters: reference.filter((_, index) => !gone.includes(index)) });
    await title(3).click();
    writeFileSync(file, without(1));
    await comeBack();
    await expect.poll(titles).toHaveLength(5);
    await page.keyboard.type('!');
    const typed = TITLES.with(3, `${TITLES[3]}!`).toSpliced(1, 1);
    expect(await titles()).toEqual(typed);

    await settle();
    writeFileSync(file, without(1, 3));
    await Promise.all([
      page.waitForEvent('requestfinished', (request) => request.url().endsWith('/chapters')),
      comeBack(),
    ]);
    await page.keyboard.type('md', { delay: 100 });
    await button('Keep my version').waitFor();
    expect(await titles()).toEqual(typed.with(2, `${TITLES[3]}!md`));
  });

  test('"Try again" opens one editor, however fast it is pressed', async () => {
    const { page, button } = await open();
    await page.route('**/analysis', (route) => route.abort(), { times: 1 });
    await page.reload();
    await button('Try again').waitFor();
    let analyses = 0;
    page.on('request', (request) => request.url().endsWith('/analysis') && analyses++);
    await button('Try again').evaluate((element) => [element.click(), element.click()]);
    // The waveform keeps an audio element of its own, inside it.
    await page.locator('.waveform[aria-busy=false] audio').waitFor({ state: 'attached' });
    expect([analyses, await page.locator('body > audio').count()]).toEqual([1, 1]);
  });

  test('a finger zooms and selects without moving a boundary, and has room on every control', async () => {
    const { page, contents, selected, saved, button } = await open(generated(), PHONE);
    const session = await page.context().newCDPSession(page);
    const touch = async (...frames) => {
      for (const [index, touchPoints] of frames.entries()) {
        await session.send('Input.dispatchTouchEvent', {
          type: index ? 'touchMove' : 'touchStart',
          touchPoints,
        });
      }
      await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    };
    const { x, y } = await centreOf(handleOf(page, 2));
    const at = (...offsets) => offsets.map((offset, id) => ({ x: x + offset, y, id }));

    await touch(at(0), at(20), at(30));
    await touch(at(9), at(2));
    await expect.poll(selected).toBe(TITLES[2]);
    await touch(at(0, 60), at(-20, 80), at(-40, 100));
    await expect.poll(() => button('Zoom out').isEnabled()).toBe(true);
    expect(contents()).toBe(generated());

    const now = (await centreOf(handleOf(page, 2))).x - x;
    await touch(at(now), at(now + 20), at(now + 50));
    await expect.poll(async () => (await saved())[2].startTime).toBeGreaterThan(reference[2].startTime + 5);

    for (const panel of ['Chapters', 'Transcript']) {
      await button(panel).tap();
      await page.locator(`.panel-tabs[data-panel=${panel.toLowerCase()}]`).waitFor();
      const small = await page
        .locator(':is(button, a, input, .handle):visible')
        .evaluateAll((all) =>
          all.filter((one) => one.offsetWidth < 24 || one.offsetHeight < 24).map((one) => one.outerHTML),
        );
      expect(small).toEqual([]);
    }
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.viewport.width);
  });

  test.each(['/', 'Control+f'])('%s searches, and a chapter is one key from a match', async (key) => {
    const { page, press, saved, contents } = await open();
    const matches = sentences.filter(({ text }) => /water/i.test(text));
    await press(key);
    await page.keyboard.type('WATER');
    await page.getByText(`1 of ${matches.length}`).waitFor();
    expect((await page.locator('.matches path').getAttribute('d')).match(/M/g)).toHaveLength(matches.length);
    expect(await page.locator('.line[aria-current=true] mark').innerText()).toBe('water');
    expect(contents()).toBe(generated());
    await press('Enter', 'Control+Enter');
    expect((await saved()).map(({ startTime }) => Math.round(startTime))).toContain(
      Math.round(matches[1].start),
    );
    await press('Escape');
    expect(await page.locator('mark').count()).toBe(0);
  });
});
