import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatClock } from '../../src/core/time.ts';
import { IN_BROWSER, missing } from '../support/programs.ts';
import {
  generated,
  NEAR_MISSES,
  quickTitles,
  sentenceOf,
  sentences,
  sharedEditor,
  TITLES,
} from './support.ts';

describe.skipIf(missing('chromium'))('the editor keeps every decision', IN_BROWSER, () => {
  const { open } = sharedEditor();

  test('ticks are saved as edits are, and the last one approves the episode', async () => {
    const { page, press, settle, reload, ticks, listed } = await open(null);
    const boundaries = (await page.locator('.title').count()) - 1;
    await press('n', ...'y'.repeat(boundaries));
    await settle();
    await reload();
    expect(await ticks()).toBe(boundaries);
    expect(await listed()).toMatchObject({ status: 'reviewed', checked: boundaries });
  });

  test('a review that stops halfway goes on from there on a new server', async () => {
    const { press, title, settle, stop, start, reload, button, titles, listed } = await open();
    await press('n', 'y');
    await title(1).fill('Mine');
    await settle();
    await stop();
    await start();
    await reload();
    await button('Check 4 boundaries N').waitFor();
    expect(await listed()).toMatchObject({ status: 'started', boundaries: 5, checked: 1 });
    await press('[');
    expect(await titles()).toHaveLength(5);
    expect(await titles()).toContain('Mine');
  });

  test('starts that were deleted, merged, moved or dismissed stay gone', async () => {
    const { page, press, button, reload, saved } = await open();
    await button(`Dismiss the suggestion at ${formatClock(NEAR_MISSES[0])}`).click();
    await press('ArrowDown', 'Delete', 'ArrowDown', 'm', 'ArrowDown', ...Array(4).fill('Shift+ArrowRight'));
    const kept = (await saved()).map(({ startTime }) => startTime);
    await reload();
    await page.getByLabel('Number of chapters').press('End');
    const added = (await saved()).map(({ startTime }) => startTime).filter((start) => !kept.includes(start));
    expect([kept.length, added]).toEqual([4, [NEAR_MISSES[1]]]);
  });

  test('a title that was pending when the page or the server went is finished', async () => {
    const { page, press, contents, reload, saved, stop, start, button } = await open();
    await page.route('**/titles', (route) => route.abort());
    await page.getByRole('button', { name: sentences[sentenceOf(1) + 4].text }).click();
    await press('a');
    await expect.poll(contents).toContain('pendingTitle');
    await press('p');
    await page.getByText('still writing some of the titles').waitFor();
    expect(await button('Copy').isDisabled()).toBe(true);
    await reload();
    expect(await page.locator('.title.pending').count()).toBe(2);

    await stop();
    await press('ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'a');
    await page.getByText('Not saved').waitFor();
    await start();
    await page.route('**/titles', quickTitles);
    const titles = (await saved()).map(({ title }) => title.replace(/\d+/, 'there'));
    expect(titles).toEqual([TITLES[0], ...Array(4).fill('From there'), ...TITLES.slice(3)]);
  });

  test('a split has the model retitle its two halves, and nothing else', async () => {
    const { page, press, saved } = await open(generated(), { realModels: true });
    const asked = [];
    page.on('request', (request) => request.url().endsWith('/titles') && asked.push(request.postDataJSON()));
    await page.getByRole('button', { name: sentences[sentenceOf(2) + 4].text }).click();
    await press('a');
    const titles = (await saved()).map(({ title }) => title);
    expect(titles.toSpliced(2, 2)).toEqual(TITLES.toSpliced(2, 1));
    const opening = sentences.slice(sentenceOf(2) + 4).map(({ text }) => text);
    expect(opening.join(' ').startsWith(titles[3])).toBe(false);
    // The selected chapter's alternatives may be on their way too.
    const indices = asked.flatMap(({ starts, only }) => (starts.length === 7 ? only : []));
    expect(indices.filter((index) => index > 0)).toEqual([2, 3]);
  });

  test.each([
    ['what a batch wrote', generated(), 'generated'],
    ['no file', null, 'new'],
  ])('undoing a stray key, or taking a review back, leaves %s', async (_, text, status) => {
    const { press, button, settle, contents, listed, said } = await open(text);
    await press('d');
    await settle();
    expect((await listed()).status).toBe('started');
    await press('Control+z');
    expect(await said()).toMatch(/^Undone: Marked “.+” as an advert/);
    await settle();
    expect([contents(), (await listed()).status]).toEqual([text ?? undefined, status]);

    await button('Approve').click();
    await settle();
    expect((await listed()).status).toBe('reviewed');
    await button('Reviewed').click();
    await settle();
    expect([contents(), (await listed()).status]).toEqual([text ?? undefined, status]);
  });

  test('an empty list is a new episode', async () => {
    const { page, button, listed, titles } = await open('{"version": "1.2.0", "chapters": []}');
    expect((await titles()).length).toBeGreaterThan(1);
    expect([await button('Approve').count(), await page.getByText('Saved').count()]).toEqual([1, 0]);
    expect((await listed()).status).toBe('new');
  });

  test('renaming a chapter changes nothing else, markers and unknown fields included', async () => {
    const chapters = [
      { startTime: 0, endTime: 60, title: 'One', toc: true },
      { startTime: 60, endTime: 120, title: 'Two', custom: { a: [1] } },
      { startTime: 60, endTime: 70, toc: false, location: { name: 'Bath', geo: 'geo:51.4,-2.4' } },
      { startTime: 120, endTime: 200, title: 'Three', url: 'not a link' },
      { startTime: 130, title: 'Two', img: 'https://example.com/a.png', toc: false },
    ];
    const { title, titles, saved, contents } = await open(
      JSON.stringify({ version: '1.1.0', author: 'Ada', chapters }),
    );
    expect(await titles()).toEqual(['One', 'Two', 'Three']);
    await title(1).fill('Renamed');
    expect(await saved()).toEqual(chapters.with(1, { ...chapters[1], title: 'Renamed' }));
    expect(JSON.parse(contents())).toMatchObject({ version: '1.1.0', author: 'Ada' });
  });

  test('a typed title wins a merge, even with an advert', async () => {
    const { title, press, titles, said } = await open();
    await title(2).fill('Typed');
    await press('Enter', 'ArrowUp', 'd', 'm');
    expect(await titles()).toEqual(TITLES.toSpliced(1, 2, 'Typed'));
    expect(await said()).toBe('Merged two chapters as “Typed”.');
  });

  test('a doubtful title is one to check, until it is kept or typed over', async () => {
    const doubtful = generated((chapter, index) => ({ ...chapter, titleConfidence: index % 2 ? 0.2 : 0.9 }));
    const { page, button, press, selected, settle, reload } = await open(doubtful);
    await button('Check 3 titles').click();
    expect(await selected()).toBe(TITLES[1]);
    await press('Enter');
    await button('Check 2 titles').click();
    await page.keyboard.type('Better');
    await settle();
    await reload();
    await button('Check 1 title').waitFor();
  });

  test("a pasted list becomes chapters with the person's titles, as one step to undo", async () => {
    const { page, press, button, saved, settle, contents } = await open();
    const paste = async (lines) => {
      await page.getByLabel('Topics').fill(lines.join('\n'));
      await button('Place them').click();
    };
    await button('Paste a list').click();
    await paste([' ', '---']);
    await page.locator('dialog .banner').waitFor();
    expect(contents()).toBe(generated());

    const topics = ['Sourdough at home', "Jupiter's moons", 'Bicycle punctures', 'Bees', 'Compound interest'];
    await paste(topics);
    await page.locator('dialog').waitFor({ state: 'detached' });
    const own = (await saved()).filter(({ segue }) => !segue.unchecked.includes('title'));
    expect(own.map(({ title, segue }) => [title, segue.unchecked.includes('start')])).toEqual(
      topics.map((topic) => [topic, true]),
    );
    await press('Control+z');
    await settle();
    expect(contents()).toBe(generated());
  });

  test('edits wait for a server that died before it answered', async () => {
    const { page, title, stop, start, saved } = await open();
    const die = async (route) => {
      await route.fetch();
      await stop('SIGKILL');
      await route.abort();
    };
    await page.route('**/chapters', die, { times: 1 });
    await title(0).fill('Written, but not answered');
    await page.getByText('Not saved').waitFor();
    await title(0).fill('Typed while it was down');
    await start();
    expect((await saved())[0].title).toBe('Typed while it was down');
  });

  test('the waveform comes once a server that was away is back', async () => {
    const { page, reload } = await open();
    await page.locator('.waveform[aria-busy=false]').waitFor();
    await page.route('**/peaks', (route) => route.abort(), { times: 1 });
    await reload();
    await page.locator('.waveform[aria-busy=false]').waitFor();
    expect(await page.locator('.waveform [role=alert]').count()).toBe(0);
  });

  test.each([
    ['Keep my version', generated().replace(TITLES[0], 'Theirs'), 'Mine'],
    ['Keep my version', '{"chapters": [', 'Mine'],
    ['Load the file', generated().replace(TITLES[0], 'Theirs'), 'Theirs'],
  ])('a file that changed elsewhere is left alone until "%s" (%#)', async (choice, theirs, winner) => {
    const { file, title, button, contents, saved, titles } = await open();
    writeFileSync(file, theirs);
    await title(0).fill('Mine');
    await button(choice).waitFor();
    expect(contents()).toBe(theirs);
    await button(choice).click();
    expect([(await saved())[0].title, (await titles())[0]]).toEqual([winner, winner]);
  });

  test('after any edits, undos, reloads and restarts, the page, the file and the list agree', async () => {
    const keys = [
      'n y',
      'n Delete',
      'ArrowDown',
      'ArrowUp',
      'Delete',
      'm',
      'd',
      '[',
      ']',
      'Shift+ArrowRight',
    ];
    const more = [
      'ArrowRight ArrowRight a',
      'r x Enter',
      'r Backspace Enter',
      'r x Escape',
      'Control+Shift+z',
    ];
    const step = fc.oneof(
      { weight: 12, arbitrary: fc.constantFrom(...keys, ...more) },
      { weight: 4, arbitrary: fc.constant('Control+z') },
      { weight: 3, arbitrary: fc.constantFrom('approve', 'reload', 'reload', 'restart') },
    );
    const agree = async (steps) => {
      const { page, press, settle, reload, stop, start, contents, listed } = await open();
      const shown = () =>
        page.evaluate(() => ({
          rows: [...document.querySelectorAll('.chapter')].map((row) => [
            row.querySelector('.start').textContent,
            row.querySelector('.title').value,
            row.querySelector('[aria-label=Checked]') !== null,
            row.querySelector('.badge')?.textContent === 'Advert',
          ]),
          suggestions: [...document.querySelectorAll('.suggestion .start')].map((time) => time.textContent),
          reviewed: document.querySelector('.approve.reviewed') !== null,
        }));
      for (const name of [...steps, 'reload']) {
        const before = await shown();
        if (name === 'restart') await stop('SIGKILL').then(start);
        if (name === 'restart' || name === 'reload') {
          await reload();
          expect(await shown()).toEqual(before);
        } else if (name === 'approve') await page.locator('.approve').click();
        else await press(...name.split(' '));
        await settle();

        const [{ rows, reviewed }, { chapters, segue }, summary] = [
          await shown(),
          JSON.parse(contents()),
          await listed(),
        ];
        const isChecked = (own) => !segue.generated && !own?.unchecked?.includes('start');
        expect(
          chapters.map(({ startTime, title, segue: own }) => [
            formatClock(startTime),
            title,
            isChecked(own),
            own?.kind === 'advert',
          ]),
        ).toEqual(rows);
        expect([segue.review?.reviewed ?? false, summary.status === 'reviewed']).toEqual([
          reviewed,
          reviewed,
        ]);
        expect([summary.boundaries, summary.checked]).toEqual([
          rows.length - 1,
          rows.slice(1).filter((row) => row[2]).length,
        ]);
      }
      await page.close();
    };
    const runs = { seed: 18, numRuns: Number(process.env.EDITOR_RUNS ?? 3), endOnFailure: true };
    await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 25, maxLength: 25 }), agree), runs);
  });
});
