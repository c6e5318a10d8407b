import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { textOf } from '../../src/titles/tokens.ts';
import * as show from './episodes.ts';

const { write } = show;
const titles = async (...given: Parameters<typeof write>) =>
  (await write(...given)).map(({ title }) => title);

describe('titles in English', () => {
  it('names each story of a bulletin', async () => {
    const written = await write([show.strike, show.garden, show.bread]);
    expect(written.map(({ title }) => title)).toEqual([
      expect.stringMatching(/rail strike/i),
      expect.stringMatching(/tomato/i),
      expect.stringMatching(/sourdough/i),
    ]);
    for (const { title, alternatives } of written) {
      expect(alternatives.length).toBeGreaterThanOrEqual(1);
      expect(new Set([title, ...alternatives]).size).toBe(alternatives.length + 1);
      for (const text of [title, ...alternatives]) expect(text).toMatch(/^[A-Z]\S*( \S+){1,8}$/);
    }
  });

  it("describes a chapter only in the chapter's own words", async () => {
    const [{ keywords, summary, titleConfidence }] = await write([show.strike]);
    expect(keywords).toContain('rail strike');
    for (const keyword of keywords) expect(show.strike.join(' ')).toContain(keyword);
    expect(show.strike.map((sentence) => `“${sentence}”`)).toContain(summary);
    expect(titleConfidence).toBeGreaterThan(0.3);
  });

  it('cleans the sentence that it quotes, and quotes none that would lose its sense', async () => {
    const summaryOf = async (text: string) => (await write([[text]]))[0].summary;
    expect(await summaryOf('So, um, a sourdough starter needs, you know, fresh flour every day.')).toBe(
      '“A sourdough starter needs fresh flour every day.”',
    );
    expect(
      await summaryOf('He said "sourdough cures colds" and then he went — well, never mind.'),
    ).toBeUndefined();
  });

  it('titles only the chapters that are asked for', async () => {
    expect(await titles([show.strike, show.bread], { only: [1] })).toEqual([
      '',
      expect.stringMatching(/sourdough/i),
    ]);
  });

  it('leaves out a word that was said once and heard doubtfully', async () => {
    const { transcript } = show.episodeOf([
      ['Today we bake the famous Zorbel loaf.', ...show.bread.slice(4)],
    ]);
    const [first] = transcript.sentences;
    first.words = first.text
      .split(' ')
      .map((text) => ({ ...first, text, confidence: text === 'Zorbel' ? 0.1 : 0.9 }));
    expect(JSON.stringify(await show.tools.titles.write({ transcript }, [{ start: 0 }], {}, {}))).not.toMatch(
      /zorbel/i,
    );
  });

  it('bars a word that is none, however often it is heard, and keeps a rare one that is', async () => {
    const { transcript, starts } = show.episodeOf([
      ['The honeybees do a waggle dance.', 'We asked chativity, and chativity agreed with Zavasky.'],
    ]);
    const heard = { honeybees: 0.37, waggle: 0.27, chativity: 0.55, Zavasky: 0.3 };
    for (const sentence of transcript.sentences)
      sentence.words = sentence.text
        .split(' ')
        .map((text) => ({ ...sentence, text, confidence: heard[text.replace(/\W/, '')] ?? 0.9 }));
    const { episode } = await show.tools.titles.read({ transcript }, starts, undefined, {});
    const tokens = episode.passages[0].lines.flatMap((line) => line.tokens);
    expect(tokens.filter(({ doubtful }) => doubtful).map(({ text }) => text)).toEqual([
      'chativity',
      'chativity',
      'Zavasky',
    ]);
  });

  it('quotes the sentence that states the subject, and not one that rambles about it', async () => {
    const rambling =
      "I just think it's like really the rail strike and the unions and the rail strike is kind of it.";
    const [{ summary }] = await write([[rambling, ...show.strike]]);
    expect(show.strike.map((sentence) => `“${sentence}”`)).toContain(summary);
  });

  it("takes speakers' labels for no part of what is said", async () => {
    const turns = [
      'The dough rises.',
      'It needs a warm room.',
      'I bake it on Sunday.',
      'In winter it is slow.',
    ];
    const talk = [...turns.map((text) => `KATE BOWEN ${text}`), 'Kate Bowen bakes for a living.'];
    const { episode } = await show.read([talk]);
    const said = episode.passages[0].lines.map(({ tokens }) => textOf(tokens).toLowerCase());
    expect(said).toEqual([...turns, talk.at(-1)].map((text) => text.toLowerCase()));
  });

  it.each([
    [
      'a name that ends in an everyday word',
      ['Formula One is fast.', 'Formula One costs a lot.', 'Formula One left town.'],
    ],
    ['captions in capitals', ['INFLATION IS RISING.', 'INFLATION WAS LOW.', 'INFLATION CAN HURT.']],
  ])('finds no speaker in %s', async (_, talk) => {
    const { episode } = await show.read([talk]);
    const said = episode.passages[0].lines.map(({ tokens }) => textOf(tokens).toLowerCase());
    expect(said).toEqual(talk.map((text) => text.toLowerCase()));
  });

  it('lends no capital from a name to an everyday word', async () => {
    const talk = [
      ...['Ferries', 'Trains', 'Buses', 'Taxis'].map(
        (what) => `${what} in New York are the best in the US now.`,
      ),
      'They bring us new visitors.',
    ];
    const { episode } = await show.read([talk]);
    expect(textOf(episode.passages[0].lines.at(-1).tokens)).toBe('they bring us new visitors.');
  });

  it('titles an only chapter by its topic, and not by a famous name in passing', async () => {
    const [{ title }] = await write([[...show.intro, ...show.garden, ...show.credits]]);
    expect(title).toMatch(/tomato|garden/i);
    expect(title).not.toMatch(/swift/i);
  });

  it.each([
    ['lower-case', show.asCaptions(show.strike)],
    ['upper-case', show.strike.map((text) => text.toUpperCase())],
  ])('restores the case of %s captions', async (_, captions) => {
    const [{ title, alternatives }] = await write([captions]);
    expect(title).toMatch(/[Rr]ail strike/);
    expect([title, ...alternatives].join()).not.toMatch(/france|paris|[A-Z]{2}/);
  });

  it('repeats no title, even for chapters that say the same', async () => {
    expect(new Set(await titles([show.bread, show.bread, show.bread])).size).toBe(3);
  });

  it('never takes a hallucinated loop for the topic', async () => {
    const loop = Array(40).fill('Subtitles by the Amara community.');
    const written = await write([[...loop, ...show.bread], loop, [show.asCaptions(loop).join(' ')]]);
    expect(JSON.stringify(written)).not.toMatch(/amara|subtitles/i);
    expect(written[0].title).toMatch(/sourdough/i);
  });

  it('spells names as the hints do', async () => {
    const [title] = await titles([show.cluster], {
      hints: 'This week we move to Kubernetes, with Ada Nowak.',
    });
    expect(title).toMatch(/Kubernetes/);
  });

  it('numbers a chapter in which nothing is said', async () => {
    expect(await write([[]])).toEqual([{ title: 'Chapter 1', alternatives: [], titleConfidence: 0 }]);
    expect(await titles([['Hello.']])).toEqual(['Chapter 1']);
    expect(await titles([[]], { language: 'de' })).toEqual(['Kapitel 1']);
    expect((await titles([show.bread, ['Yeah.', 'Um, okay.'], show.strike]))[1]).toBe('Chapter 2');
  });

  it('gives every chapter a title on one line, whatever the text', async () => {
    const word = fc.oneof(
      fc.string({ unit: 'grapheme', maxLength: 6 }),
      fc.constantFrom('the', 'of', 'Paris', "cat's", 'constructor', '?'),
    );
    const sentence = fc.array(word, { maxLength: 12 }).map((words) => words.join(' '));
    const chapters = fc.array(fc.array(sentence, { maxLength: 4 }), { minLength: 1, maxLength: 3 });
    const language = fc.constantFrom('en', 'de', 'ja', 'fr', 'xx');
    await fc.assert(
      fc.asyncProperty(chapters, language, sentence, async (texts, language, hints) => {
        const written = await titles(texts, { language, hints });
        expect(written).toEqual(texts.map(() => expect.stringMatching(/^\S.*$/)));
      }),
      { seed: 1, numRuns: 15 },
    );
  });

  it('stops when it is aborted', async () => {
    await expect(write([show.bread], {}, { signal: AbortSignal.abort(new Error('Stop')) })).rejects.toThrow(
      'Stop',
    );
  });
});

describe('titles in other languages', () => {
  it.each([
    ['as written', show.german],
    ['from captions', show.german.map(show.asCaptions)],
  ])('writes German in the nominative, %s', async (_, chapters) => {
    const written = await write(chapters, { language: 'de' });
    expect(written[0].title).toMatch(/[Kk]ünstliche Intelligenz/);
    expect(written[1].title).toMatch(/Radwege/);
    for (const text of written.flatMap(({ title, alternatives }) => [title, ...alternatives])) {
      expect(text).not.toMatch(/(^|und )(künstlicher|seltenen|Städten|Niederlanden)| and |äh\b/i);
    }
  });

  it.each([
    ['ja', show.japanese, [/地球温暖化/, /将棋/]],
    ['zh', show.chinese, [/电动汽车/, /茶叶/]],
  ])('writes %s without spaces or punctuation', async (language, chapters, topics) => {
    const written = await titles(chapters, { language });
    expect(written).toEqual(topics.map((topic) => expect.stringMatching(topic)));
    for (const title of written) expect(title).toMatch(/^\p{L}{3,20}$/u);
  });

  it('keeps verbs out of a Spanish title', async () => {
    const [{ title, alternatives }] = await write(show.spanish, { language: 'es' });
    expect(title).toMatch(/cambio climático/i);
    expect([title, ...alternatives].join()).not.toMatch(/afecta|sube|temen|acabe|hablamos/i);
  });
});
