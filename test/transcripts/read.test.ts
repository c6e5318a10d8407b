import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MAX_TEXT_BYTES } from '../../src/core/text.ts';
import { decodeText } from '../../src/files/text.ts';
import { languageCode } from '../../src/transcripts/language.ts';
import { readTranscript } from '../../src/transcripts/read.ts';
import { scratchFolder } from '../support/cli.ts';
import { errorOf, read, spoken } from './support.ts';

describe('encodings', () => {
  const text = 'Café “crème” €5';
  const utf16 = Buffer.from(`\ufeff${text}`, 'utf16le');
  test.each([
    ['UTF-8 with a mark', Buffer.from(`\ufeff${text}`)],
    ['UTF-16LE', utf16],
    ['UTF-16BE', Buffer.from(utf16).swap16()],
  ])('%s', (_, bytes) => expect(decodeText(bytes, 'a.txt')).resolves.toBe(text));

  test.each([
    ['<?xml version="1.0" encoding="ISO-8859-2"?><a>\xa3\xf3d\xbc</a>', 'Łódź'],
    ['<html><head><meta charset="windows-1251"></head><p>\xcc\xe8\xf0</p>', 'Мир'],
    ['<?xml version="1.0" encoding="ISO-8859-1"?><a>\x93caf\xe9\x94</a>', '“café”'],
    ['<?xml version="1.0" encoding="ISO-8859-1"?><a>plain</a>', 'plain'],
    ['\xef\xbb\xbf<?xml version="1.0" encoding="ISO-8859-1"?><a>caf\xc3\xa9</a>', 'café'],
  ])('follows a declaration (%#)', async (bytes, word) => {
    expect(await decodeText(Buffer.from(bytes, 'latin1'), 'a.txt')).toContain(word);
  });

  test.each([
    ['Windows-1252', 'One\nA caf\xe9 here', /^Line 2 of a\.txt .*not UTF-8, in "caf\ufffd".*ANSI.*; save/],
    ['a false declaration', '<?xml version="1.0" encoding="latin1"?><a>\xc3\xa9</a>', /UTF-8, but declares/],
    [
      'broken Shift_JIS',
      '<?xml version="1.0" encoding="Shift_JIS"?>\n<a>\x93 </a>',
      /^Line 2 .*not Shift_JIS/,
    ],
    ['Windows-1251', '\xcc\xe8\xf0', /^Line 1 .*not UTF-8/],
    ['Shift_JIS', 'a\r\nb\r\n\x93\xfa\x96\x7b', /^Line 3 .*not UTF-8/],
    ['UTF-8 with one broken byte', '\xc3\x9cber\n\nGr\xc3 n', /^Line 3 .*in "Gr\ufffd"/],
    ['a spreadsheet', 'PK\x03\x04\xff', /is a Word document, a spreadsheet/],
    ['a picture', '\x89PNG\r\n\x1a\n\0\0', /is not text/],
  ])('names the cause for %s', async (_, bytes, message) => {
    await expect(decodeText(Buffer.from(bytes, 'latin1'), 'a.txt')).rejects.toThrow(message);
  });

  test('keeps a replacement character that the file itself holds', async () => {
    expect(await decodeText(Buffer.from('a\ufffdb'), 'a.txt')).toBe('a\ufffdb');
  });

  test('valid UTF-8 is never misread', async () => {
    const texts = fc.string({ unit: 'binary' }).filter((value) => !value.startsWith('\ufeff'));
    await fc.assert(
      fc.asyncProperty(texts, async (value) => (await decodeText(Buffer.from(value), 'a.txt')) === value),
      { seed: 1, numRuns: 500 },
    );
  });
});

test('accents saved apart from their letters change nothing', () => {
  const text = '[00:00] Ein schönes Café. Später öffnet es.\n[00:10] Gut.';
  expect(read(text.normalize('NFD'))).toEqual(read(text));
});

test('seconds that were rounded up to 60 are the next minute', () => {
  expect(read('WEBVTT\n\n01:16:60.000 --> 01:17:05.000\nHello.').sentences[0].start).toBe(77 * 60);
});

test('a stray space before one word doesn’t join the others', () => {
  const texts = 'one two three four five six seven eight nine ten '.repeat(3).trim().split(' ');
  const words = texts.map((text, start) => ({
    text: start === 3 ? ` ${text}` : text,
    start,
    end: start + 1,
  }));
  expect(spoken({ words })).toBe(texts.join(' '));
});

describe('refusals', () => {
  const CHAPTERS = /show.txt is a list of chapters/;
  test.each<[string, unknown, RegExp]>([
    ['an empty file', ' \n', /show.txt is empty/],
    ['a header alone', 'WEBVTT\n', /holds no words/],
    ['a picture', '\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0', /is not text/],
    ['a feed', '<?xml version="1.0"?>\n<rss version="2.0">', /give it to `segue feed`/],
    ['a table with no text column', 'start,end,said\n0.5,2,Hello.', /no "text" column/],
    ['a PDF', '%PDF-1.7\nstream', /is a PDF document/],
    ['JSON that was cut short', '{"segments": [{"start": 1, "te', /damaged JSON/],
    ['other JSON', { name: 'settings' }, /JSON with no transcript/],
    ['JSON chapters', { version: '1.2.0', chapters: [{ startTime: 0, title: 'Intro' }] }, CHAPTERS],
    ['a timestamp list', 'Timestamps\n0:00 Intro\n4:10 Why beans?\n12:30 Slugs and snails', CHAPTERS],
    [
      'WebVTT chapters',
      'WEBVTT\n\n00:00.000 --> 04:10.000\nIntro\n\n04:10.000 --> 09:00.000\nBeans',
      CHAPTERS,
    ],
    ['Audacity labels', '0.000000\t0.000000\tIntro\n250.500000\t250.500000\tBeans', CHAPTERS],
    ['FFMETADATA', ';FFMETADATA1\n[CHAPTER]\nSTART=0\ntitle=Intro', CHAPTERS],
    ['markers', '#,Name,Start,End,Length\nM1,Intro,0:00.000,,', CHAPTERS],
  ])('%s', (_, content, message) => {
    expect(errorOf(() => read(content))).toMatchObject({
      code: 'input',
      message: expect.stringMatching(message),
    });
  });

  test('past the limits', async () => {
    const path = join(scratchFolder(), 'huge.vtt');
    writeFileSync(path, '');
    truncateSync(path, MAX_TEXT_BYTES * 16);
    await expect(readTranscript(path)).rejects.toMatchObject({
      code: 'limit',
      message: expect.stringMatching(/64 MB/),
    });
    expect(() => read([{ start: 1.7e9, text: 'Hello.' }])).toThrow(/100 hours/);
    expect(() => read(`[${'{},'.repeat(4e6)}{}]`)).toThrow(/over 4 million objects/);
    expect(() => read('beans '.repeat(1e6))).toThrow(/100 hours/);
  });
});

describe('language', () => {
  const GERMAN =
    'Heute sprechen wir darüber, wie man auf dem Balkon Bohnen zieht und was gegen Schnecken hilft. ';
  test.each([
    ['en', 'Welcome back. Today we talk about beans, and how to grow them on a balcony without much sun.'],
    [
      'de',
      `This episode is brought to you by our friends at the seed shop. ${GERMAN}Dazu habe ich mir eine Gärtnerin eingeladen, die seit vielen Jahren Gemüse in der Stadt anbaut. Schön, dass du da bist.`,
    ],
    ['es', 'Hola y bienvenidos al programa, hoy hablamos de cómo cultivar judías en un balcón con poco sol.'],
    ['zh', '欢迎收听我们的节目，今天我们聊一聊如何在阳台上种豆子，以及怎样对付蜗牛。'],
    [undefined, 'Ciao.'],
  ])('%s is detected', (code, text) => expect(read(text).language).toBe(code));

  test('names and tags become codes', () => {
    const labels = ['en_us', 'German', 'deu', 'pt-BR', 'Hebrew', 'auto', '', 'x'];
    expect(labels.map(languageCode)).toEqual(['en', 'de', 'de', 'pt', 'he', undefined, undefined, undefined]);
  });
});
