import { describe, expect, test } from 'vitest';
import { IN_BROWSER, missing } from '../support/programs.ts';
import { launchFirefox } from '../support/server.ts';
import { generated, sharedEditor, TITLES } from './support.ts';

describe.skipIf(missing('firefox-esr'))('the editor in Firefox', IN_BROWSER, () => {
  const { open } = sharedEditor(launchFirefox);

  test('check, rename, search, add, reload and publish', async () => {
    const { page, press, button, titles, saved, reload, ticks, listed } = await open(generated(), {
      realModels: true,
      plays: true,
    });
    await press('n', 'Delete', 'y', 'r');
    await page.keyboard.type('Made by hand');
    await press('Enter', 'y', 'y', 'y', 'Control+f');
    await page.keyboard.type('sandpaper');
    await press('Control+Enter');
    await press('Escape', 'r');
    await page.keyboard.type('Patching');
    await press('Enter');
    const expected = [...TITLES.slice(0, 3), 'Made by hand', 'Patching', TITLES[4]];
    expect((await saved()).map(({ title }) => title)).toEqual(expected);

    await reload();
    expect([await titles(), await ticks(), (await listed()).status]).toEqual([expected, 5, 'reviewed']);
    await page.locator('.waveform canvas').first().waitFor();
    await button('Publish').click();
    await expect.poll(() => page.getByLabel('Preview').inputValue()).toContain('02:05 Made by hand');
  });
});
