import { describe, expect, it } from 'vitest';
import { writePrompts } from '../../src/titles/generator/prompt.ts';
import { steer } from '../../src/titles/generator/steering.ts';
import { readTitleModel } from '../../src/titles/model.ts';
import { cleanSentences } from '../../src/titles/speech.ts';
import { makePairs, restyle } from '../../tools/titles/pairs.ts';
import * as show from './episodes.ts';

const { lexicon } = await readTitleModel();
const timed = (texts: string[]) => texts.map((text, start) => ({ start, end: start + 1, text }));
const speechOf = (texts: string[]) => cleanSentences(timed(texts), lexicon);

describe("a chapter's prompt", () => {
  it('has its keywords, its opening, and what it turns to later, and stays short', () => {
    const chat = Array.from(
      { length: 200 },
      (_, index) => `And we all ${index % 2 ? 'know' : 'think'} that it is ${index}.`,
    );
    const [prompt] = writePrompts([speechOf([...show.garden, ...chat, ...show.strike])], lexicon);
    expect(prompt).toMatch(
      /^Keywords: .*tomato.* Text: .*let's talk about growing tomatoes.* Later: .*rail strike/,
    );
    expect(prompt.split(' ').length).toBeLessThan(350);
  });

  it('is missing when nothing is said', () => {
    expect(writePrompts([[], speechOf(['Yeah.', 'Um, okay.'])], lexicon)).toEqual([undefined, undefined]);
  });
});

describe("a title's words", () => {
  const said =
    'Yeah, so Ada Nowak was like, hiring a fucking plumber for our company at pipes.com, with Jan Berg.';
  const { words, joint } = steer(speechOf([said]), new Map([['plumber', 0.5]]), lexicon);

  it.each(['Nowak', "Nowak's", 'hire', 'hired', 'companies', 'plumber', 'the', 'challenges'])(
    'can be "%s"',
    (word) => {
      expect(words.has(word)).toBe(true);
    },
  );

  it.each(['yeah', 'like', 'fucking', 'pipes.com', 'Trump', 'hires,', 'hirs', '2024'])(
    'cannot be "%s"',
    (word) => {
      expect(words.has(word)).toBe(false);
    },
  );

  it("can't make a new name of two others", () => {
    expect([joint(['Ada', "Nowak's"]), joint(['Ada', 'Berg'])]).toEqual([0, -Infinity]);
  });

  it('pay for a compound or an owner that was never said, and take the right article', () => {
    expect(joint(['company', 'of', 'Berg'])).toBe(0);
    expect(joint(["Berg's", 'company'])).toBeLessThan(0);
    expect(joint(['an', 'plumber'])).toBe(-Infinity);
  });

  it('are favoured when makers would choose them', () => {
    expect(words.get('plumber')).toBeGreaterThan(words.get('company'));
  });
});

describe("the makers' titles", () => {
  it.each([
    ['Rail Strike Stops Trains In France', 'rail strike stops trains in France'],
    ['Topic #2: "Pension Reform" & The Unions', 'pension reform and the unions'],
    ['Paris - Buses, Trains?', 'Paris: buses, trains?'],
  ])('teach "%s" as "%s"', (title, taught) => {
    expect(restyle(title, speechOf(show.strike), lexicon)).toBe(taught);
  });

  it("teach nothing when they name a kind, or what their chapter doesn't say", () => {
    const texts = [show.intro, show.garden, show.strike];
    const starts = [0, show.intro.length, show.intro.length + show.garden.length];
    const chapters = ['Intro', 'Growing Tomatoes', 'Weekly Mailbag'].map((title, index) => ({
      start: starts[index],
      title,
    }));
    const transcript = { sentences: timed(texts.flat()), duration: 100 };
    expect([...makePairs([{ show: 'one', transcript, chapters }], lexicon)]).toEqual([
      { show: 'one', prompt: expect.stringContaining('compost'), title: 'growing tomatoes' },
    ]);
  });
});
