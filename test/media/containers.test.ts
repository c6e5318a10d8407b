import { readFileSync, writeFileSync } from 'node:fs';
import { parseFile } from 'music-metadata';
import { describe, expect, it } from 'vitest';
import { readChapters } from '../../src/chapters/files.ts';
import { formatChapters, parseChapters } from '../../src/chapters/formats.ts';
import { embedChapters } from '../../src/media/embed.ts';
import { listOf, pairs } from '../chapters/support.ts';
import { inspect, lacksTools, media, PNG, probe, run } from './support.ts';

const TWO = listOf(['One', 'Two'], 5);
const bytes = (...parts) =>
  Buffer.concat(
    parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'latin1') : Buffer.from(part))),
  );
const size = (value, bits) =>
  [3, 2, 1, 0].map((place) => Math.floor(value / 2 ** (bits * place)) % 2 ** bits);
const frame = (id, body, bits = 8) => bytes(id, size(body.length, bits), [0, 0], body);

/** An MP3 with a tag that is made by hand. */
function tagged(version, body, flags = 0) {
  const path = media('bare.mp3');
  writeFileSync(path, bytes('ID3', [version, 0, flags], size(body.length, 7), body, readFileSync(path)));
  return path;
}

describe.skipIf(lacksTools)('ID3', () => {
  it('gets a v2.3 tag with one table of contents', async () => {
    const path = media('bare.mp3');
    await embedChapters(path, listOf(['A', 'B', 'C'], 3));
    expect(readFileSync(path)[3]).toBe(3);
    expect(inspect(path).filter((line) => line.startsWith('CTOC'))).toEqual([
      'CTOC=toc flags=3 child_element_ids=chp0,chp1,chp2',
    ]);
  });

  it.each([
    [3, 8],
    [4, 7],
  ])('keeps v2.%i, with its kind of sizes and the bytes of its frames', async (version, bits) => {
    const others = bytes(
      frame('PCST', bytes([0, 0, 0, 1]), bits),
      frame('XYZW', bytes([255, 0], 'x'.repeat(300)), bits),
      frame('TDES', bytes('\0notes'), bits),
    );
    const path = tagged(version, bytes(others, Buffer.alloc(100)));
    const title = 'Ж'.repeat(63);
    await embedChapters(path, listOf([title], 5));
    const text =
      version === 3 ? bytes([1], Buffer.from(`\ufeff${title}`, 'utf16le')) : bytes([3], Buffer.from(title));
    const chapter = frame(
      'CHAP',
      bytes('chp0\0', size(0, 8), size(12_096, 8), Array(8).fill(255), frame('TIT2', text, bits)),
      bits,
    );
    const after = readFileSync(path);
    expect([after[3], after.indexOf(others), after.includes(chapter)]).toEqual([version, 10, true]);
  });

  it.each([
    [0, 'Café', bytes('Café')],
    [1, 'é中ع🎙', Buffer.from('\ufeffé中ع🎙\0', 'utf16le')],
    [1, 'é中ع🎙', Buffer.from('\ufeffé中ع🎙', 'utf16le').swap16()],
    [2, 'é中ع🎙', Buffer.from('é中ع🎙', 'utf16le').swap16()],
    [3, 'é中ع🎙', Buffer.from('é中ع🎙\0')],
  ])('reads text in encoding %i', async (encoding, title, text) => {
    const path = tagged(
      4,
      frame('CHAP', bytes('a\0', Buffer.alloc(16), frame('TIT2', bytes([encoding], text)))),
    );
    expect(pairs(await readChapters(path))).toEqual([[0, title]]);
  });

  it('keeps the frames of an unsynchronised tag with an extended header', async () => {
    const plain = bytes(
      size(6, 8),
      Buffer.alloc(6),
      frame('TPE1', bytes([1], Buffer.from('\ufeffAnn', 'utf16le'))),
    );
    const path = tagged(3, bytes(plain.toString('latin1').replaceAll('\xff', '\xff\0')), 0xc0);
    await embedChapters(path, TWO);
    expect(inspect(path)).toEqual(expect.arrayContaining(['TPE1=Ann', '    TIT2=Two']));
  });

  it('leaves no stale chapters in a second tag', async () => {
    const path = media('v23.mp3');
    await embedChapters(path, listOf(['Old'], 5));
    writeFileSync(path, bytes('ID3', [3, 0, 0], size(10, 7), Buffer.alloc(10), readFileSync(path)));
    expect(pairs(await readChapters(path))).toEqual([[0, 'Old']]);
    await embedChapters(path, TWO, { force: true });
    expect(probe(path)).toMatchObject({ chapters: pairs(TWO), format: { tags: { artist: 'Ann' } } });
  });

  it("carries the fields of iTunes's v2.2, which has no chapter frames, into v2.3", async () => {
    const old = (id, body) => bytes(id, size(body.length, 8).slice(1), body);
    const texts = ['TT2', 'TP1', 'TAL', 'TDS', 'TCO'].map((id) => old(id, `\0The ${id}`));
    const others = [old('COM', '\0eng\0Notes'), old('PIC', bytes('\0PNG\x03\0', PNG)), old('ZZZ', 'mine')];
    const path = tagged(2, bytes(...texts, ...others, Buffer.alloc(20)));
    const [{ common }, { packets }] = [await parseFile(path), probe(path)];
    await embedChapters(path, TWO);
    expect((await parseFile(path)).common).toMatchObject({ ...common, title: 'The TT2' });
    expect(probe(path)).toMatchObject({ chapters: pairs(TWO), packets });
    expect(inspect(path)).toContain('TDES=The TDS');
    expect(readFileSync(path).includes(frame('XZZZ', 'mine'))).toBe(true);
  });

  it('keeps pictures, links and hidden chapters through an edit', async () => {
    const path = media('v23.mp3');
    const chapters = [
      {
        start: 0,
        title: 'Picture',
        image: `data:image/png;base64,${PNG.toString('base64')}`,
        url: 'https://example.org/%C3%BC',
      },
      { start: 2, title: 'Hidden', hidden: true },
      { start: 4, title: 'Linked', image: 'https://example.org/a.png' },
    ];
    await embedChapters(path, { chapters });
    const edited = formatChapters(await readChapters(path), 'json').replace('Picture', 'Edited');
    await embedChapters(path, parseChapters(edited, 'in'), { force: true });
    expect((await readChapters(path)).chapters).toMatchObject(
      chapters.with(0, { ...chapters[0], title: 'Edited' }),
    );
    const [first] = (await parseFile(path, { includeChapters: true })).format.chapters;
    expect(Buffer.from(first.image.data)).toEqual(PNG);
    expect(inspect(path).join('\n')).toMatch(
      /example\.org\/%C3%BC.*Hidden.*Linked.*child_element_ids=chp0,chp2/s,
    );
  });

  it('shows ffmpeg the chapters of a v2.4 tag that have long titles, long links or pictures', async () => {
    const path = media('v24.mp3');
    const picture = bytes(PNG, 'x'.repeat(20_000));
    const image = `data:image/png;base64,${picture.toString('base64')}`;
    const chapters = [
      { start: 0, title: 'Picture', image },
      { start: 2, title: 'Ж'.repeat(70) },
      { start: 4, title: '語'.repeat(100), url: `https://example.org/${'x'.repeat(120)}`, image },
    ];
    await embedChapters(path, { chapters });
    expect(probe(path).chapters).toEqual(pairs({ chapters }));
    expect((await readChapters(path)).chapters).toMatchObject(chapters);
    expect(inspect(path).join('\n')).toContain(chapters[2].url);
    const last = (await parseFile(path, { includeChapters: true })).format.chapters.at(-1);
    expect([last.title, Buffer.from(last.image.data)]).toEqual([chapters[2].title, picture]);
  });

  it('sees through the stale header of joined files', async () => {
    const path = media('bare.mp3');
    writeFileSync(path, bytes(readFileSync(path), readFileSync(path)));
    await embedChapters(path, TWO);
    expect(probe(path).end).toBeCloseTo(24, 0);
  });

  it('ends the last chapter with the audio of a VBR file that has no header', async () => {
    const recipe =
      "-f lavfi -i anoisesrc=d=60:r=22050,volume=0:enable='lt(t,20)' -q:a 4 -compression_level 9 -write_xing 0";
    const path = media('vbr.mp3', recipe);
    await embedChapters(path, { ...TWO, duration: 135 });
    const { end, format } = probe(path);
    expect(Number(format.duration)).toBeGreaterThan(100);
    expect(Math.abs(end - 60)).toBeLessThan(0.1);
  });
});

describe.skipIf(lacksTools)('MP4', () => {
  it('keeps the durations of six hours at 32 kHz', async () => {
    const minute = media('minute.m4a', '-f lavfi -i anullsrc=r=32000:cl=mono:d=60');
    const path = media('long.m4a', `-stream_loop 359 -i ${minute} -c copy -movie_timescale 32000`);
    const durations = () =>
      run(
        'ffprobe',
        '-v',
        'quiet',
        '-select_streams',
        'a',
        '-show_entries',
        'format=duration:stream=duration',
        '-of',
        'csv',
        path,
      );
    const before = durations();
    await embedChapters(path, listOf(['A', 'B'], 20_000));
    expect(durations()).toBe(before);
    expect((await readChapters(path)).duration).toBeGreaterThan(21_590);
  });

  it('keeps a late first chapter at its time', async () => {
    const path = media('index-last.m4a');
    const warnings = [];
    await embedChapters(
      path,
      { chapters: [{ start: 5, title: 'Late' }] },
      { onWarning: ({ code }) => warnings.push(code) },
    );
    expect([probe(path).chapters, warnings]).toEqual([
      [
        [0, ''],
        [5, 'Late'],
      ],
      ['chapter-added'],
    ]);
  });

  it("cuts a long title between characters in Nero's list, and reads that list where it is alone", async () => {
    const path = media('index-last.m4a');
    await embedChapters(path, listOf(['Ж'.repeat(200)]));
    expect(probe(path).chapters).toEqual([[0, 'Ж'.repeat(200)]]);
    writeFileSync(path, readFileSync(path, 'latin1').replace('tref', 'free'), 'latin1');
    expect(pairs(await readChapters(path))).toEqual([[0, 'Ж'.repeat(63)]]);
  });

  it('refuses a file that is cut short', async () => {
    const path = media('index-first.m4b');
    writeFileSync(path, readFileSync(path).subarray(0, -100));
    await expect(embedChapters(path, TWO)).rejects.toThrow('ends too soon');
  });
});

describe.skipIf(lacksTools).each(['a.opus', 'a.ogg'])('%s', (name) => {
  it('has valid pages when its comments take more of them, and fewer again', async () => {
    const [path, direct] = [media(name), media(name)];
    const { packets } = probe(path);
    const long = listOf(['y'.repeat(80_000), 'x'.repeat(70_000)], 5);
    await embedChapters(path, long);
    // ffprobe skips a page whose checksum is wrong, and mutagen checks the headers' page numbers.
    expect(probe(path)).toMatchObject({ packets, chapters: pairs(long) });
    expect(inspect(path)).toContain('artist=Ann');
    const numbers = [...readFileSync(path, 'latin1').matchAll(/OggS\0.{13}(.)/gs)].map(([, low]) =>
      low.charCodeAt(0),
    );
    expect(numbers).toEqual([...numbers.keys()]);
    for (const file of [path, direct]) await embedChapters(file, TWO, { force: true });
    expect(readFileSync(path).equals(readFileSync(direct))).toBe(true);
  });
});
