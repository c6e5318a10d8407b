import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseCsv } from 'csv-parse/sync';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebVTTParser } from 'webvtt-parser';
import { writeChapters } from '../../src/chapters/files.ts';
import { embedChapters } from '../../src/media/embed.ts';
import { example, ffmpeg } from '../support/audio.ts';
import { scratchFolder } from '../support/cli.ts';
import { IN_BROWSER, missing } from '../support/programs.ts';
import { seekingErrors } from '../support/seeking.ts';
import { startSegue } from '../support/server.ts';
import { drive, generated, newPage, quickTitles, reference, sharedEditor, TITLES } from './support.ts';

const AWKWARD = 'R&D <img src=x onerror=alert(1)> --> Über =1+1';
const run = (program, args, cwd) => execFileSync(program, args, { cwd, encoding: 'utf8' });
const probe = (...input) =>
  JSON.parse(run('ffprobe', ['-v', 'error', '-show_chapters', '-of', 'json', ...input])).chapters.map(
    ({ tags }) => tags.title,
  );

describe.skipIf(missing('chromium') || missing('ffmpeg'))(
  'the editor claims only what is true',
  IN_BROWSER,
  () => {
    const { open, browser } = sharedEditor();

    test.skipIf(missing('cueprint'))(
      'downloads open in other readers, the CUE sheet beside its audio',
      async () => {
        const chapters = reference.with(1, {
          ...reference[1],
          location: { name: 'Bath' },
          img: 'https://example.com/a.png',
        });
        const { page, title, button, settle, contents } = await open(
          JSON.stringify({ version: '1.2.0', author: 'Ada', title: 'Small Wonders', chapters }),
          {
            permissions: ['clipboard-read', 'clipboard-write'],
          },
        );
        await title(2).fill(AWKWARD);
        await settle();
        const titles = TITLES.with(2, AWKWARD);
        await button('Publish').click();
        await page.getByText('This format leaves out 1 picture.').waitFor();
        await button('Copy').click();
        await button('Copied').waitFor();
        expect(await page.evaluate('navigator.clipboard.readText()')).toMatch(
          /^00:00 Introduction\n00:26 Keeping/,
        );

        const folder = scratchFolder();
        const download = async (format) => {
          await page.getByLabel('Format').selectOption(format);
          const [file] = await Promise.all([page.waitForEvent('download'), button('Download').click()]);
          await file.saveAs(join(folder, file.suggestedFilename()));
          return join(folder, file.suggestedFilename());
        };
        const read = async (format) => readFileSync(await download(format), 'utf8');
        expect(await read('json')).toBe(contents());
        expect(JSON.parse(contents())).toMatchObject({
          author: 'Ada',
          chapters: chapters.with(2, { title: AWKWARD }),
        });
        expect(parseCsv(await read('csv'), { columns: true }).map((row) => row.title)).toEqual(titles);
        expect(new WebVTTParser().parse(await read('vtt'), 'chapters')).toMatchObject({
          errors: [],
          cues: { length: 6 },
        });
        expect(probe('-f', 'ffmetadata', await download('ffmetadata'))).toEqual(titles);

        copyFileSync(example('mp3'), join(folder, 'show.mp3'));
        const sheet = await download('cue');
        const tracks = run('cueprint', ['-d', '', '-t', '%f\t%t\n', sheet]).trim().split('\n');
        expect(tracks).toEqual(titles.map((name) => `show.mp3\t${name}`));
        expect(probe(join(sheet, '..', tracks[0].split('\t')[0]))).toEqual([]);
      },
    );

    test('Copy and Download are off after a failed conversion', async () => {
      const chapters = Array.from({ length: 100 }, (_, index) => ({
        startTime: index * 2,
        title: `Part ${index}`,
      }));
      const { page, button } = await open(JSON.stringify({ chapters }));
      await button('Publish').click();
      await expect.poll(() => button('Copy').isEnabled()).toBe(true);
      await page.getByLabel('Format').selectOption('cue');
      await page.getByText('A CUE sheet holds 99 tracks').waitFor();
      expect([await button('Copy').isEnabled(), await button('Download').isEnabled()]).toEqual([
        false,
        false,
      ]);
    });

    test('links and pictures are checked as they are entered', async () => {
      const { page, button, saved, contents } = await open();
      const refusal = () => page.locator('dialog .banner').innerText();
      await button('Link and picture').click();
      await page.getByRole('textbox', { name: 'Link' }).fill('not a link');
      await button('Save').click();
      expect(await refusal()).toContain('The link is not a web address');
      await page.getByRole('textbox', { name: 'Link' }).fill('example.com/?a=1&b=2');
      await page.getByLabel('Picture address').fill('C:\\pics\\a.jpg');
      await button('Save').click();
      expect(await refusal()).toContain('The picture is not a web address');
      await page
        .getByLabel('Choose a picture')
        .setInputFiles({ name: 'a.png', mimeType: 'image/png', buffer: Buffer.from('text') });
      await expect.poll(refusal).toContain('a.png is not a picture');
      expect(contents()).toBe(generated());

      const large = ffmpeg(
        undefined,
        '-f lavfi -i color=gray:s=1000x1000,noise=alls=80 -frames:v 1',
        join(scratchFolder(), 'large.png'),
      );
      await page.getByLabel('Choose a picture').setInputFiles(large);
      await page.getByText('Made into a JPEG').waitFor();
      await button('Save').click();
      const [{ url, img }] = await saved();
      expect([url, img.slice(0, 15)]).toEqual(['https://example.com/?a=1&b=2', 'data:image/jpeg']);
      expect([readFileSync(large).length > 1e6, img.length < 201_000]).toEqual([true, true]);
      await button('Publish').click();
      await button('Podcast feed').click();
      await page.getByText(/Pictures take \d+ KB of this text/).waitFor();
    });

    test("a person's chapters elsewhere are opened or offered, and Embed asks before it replaces them", async () => {
      const folder = scratchFolder();
      const [media, file] = [join(folder, 'show.flac'), join(folder, 'out/show.chapters.json')];
      ffmpeg(example('mp3'), '-t 60 -ar 16000', media);
      writeFileSync(
        join(folder, 'show.vtt'),
        readFileSync(example('vtt'), 'utf8').split(/\n\n[^\n]*\n?00:00:5\d\.\d+ -->/)[0],
      );
      await embedChapters(media, { chapters: [{ start: 0, title: 'In the file' }] });
      writeFileSync(join(folder, 'show.chapters.txt'), '00:00 From a list\n00:26 Bread\n');
      const server = await startSegue(['review', 'show.flac', '--out-dir', 'out'], { cwd: folder });
      onTestFinished(() => server.stop());
      const page = await newPage(browser());
      await page.route('**/titles', quickTitles);
      await page.goto(server.address);
      const { titles, button, press, title, reload, saved, contents } = drive(page, file);
      await page.getByText('show.flac holds other chapters').waitFor();
      expect([await titles(), contents()]).toEqual([['From a list', 'Bread'], undefined]);

      await button('Publish').click();
      await button('Embed').dblclick({ delay: 150 });
      await page.getByText('show.flac already holds 1 chapter ("In the file")').waitFor();
      await button('Cancel').click();
      await button('Close').click();
      await page.locator('.unwritten').waitFor({ state: 'attached' });
      expect([probe(media), contents()]).toEqual([['In the file'], undefined]);

      const segues = [{ start: 0, title: "Segue's", image: 'data:image/png;base64,AAAA' }];
      await writeChapters(file, { chapters: segues, generated: true });
      await reload();
      expect(await titles()).toEqual(["Segue's"]);
      await button('Use those').first().click();
      expect(await titles()).toEqual(['From a list', 'Bread']);
      await press('Control+z', 'p');
      await button('Embed').click();
      await button('Replace them').click();
      await page.getByText('show.flac has its chapters, but:').waitFor();
      expect(await page.locator('.embed .banner').innerText()).toMatch(/picture/);
      await button('Close').click();

      await title(0).fill('First');
      await press('Enter', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'a');
      const chapters = await saved();
      await reload();
      await press('p');
      await button('Embed').click();
      await page.getByText('show.flac has its chapters').waitFor();
      await press('Backspace');
      expect([probe(media), await titles()]).toEqual(Array(2).fill(chapters.map((chapter) => chapter.title)));
      expect(chapters).toHaveLength(2);
    });

    test('playback lands within 100 ms of a mark in a VBR MP3 with no index', async () => {
      expect(Math.max(...(await seekingErrors(browser(), scratchFolder())))).toBeLessThan(0.1);
    });
  },
);
