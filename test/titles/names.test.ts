import { describe, expect, it } from 'vitest';
import { readTitleModel } from '../../src/titles/model.ts';
import { respell, unifyNames } from '../../src/titles/names.ts';
import { textOf, tokenise } from '../../src/titles/tokens.ts';

const { lexicon } = await readTitleModel();

function respelt(said: string, hints: string, english = true) {
  const line = tokenise(said);
  respell([line], hints, english ? lexicon : undefined);
  return textOf(line);
}

describe('hints', () => {
  it.each([
    ['we asked Kaitlyn Novak about it', 'Our guest is Caitlin Nowak.', 'we asked Caitlin Nowak about it'],
    ["that was Kowalsky's idea", 'Guest: Jan Kowalski', "that was Kowalski's idea"],
    ['we tried simply safe at home', 'SimpliSafe', 'we tried SimpliSafe at home'],
    [
      'a post by open ai on it',
      '<p>News from <a href="https://example.com">OpenAI</a></p>',
      'a post by OpenAI on it',
    ],
    ['it runs on FFMPEG now', 'ffmpeg, libvips', 'it runs on ffmpeg now'],
    ['we met Jose Munoz there', 'Ann Lee\r\nJosé Muñoz\r\n', 'we met José Muñoz there'],
    ['we rewrote it in rust', 'Why we chose Rust for the server.', 'we rewrote it in Rust'],
  ])('respell "%s"', (said, hints, expected) => {
    expect(respelt(said, hints)).toBe(expected);
  });

  it.each([
    ['then Putin replied', 'Joe Biden'],
    ['a cloud on the horizon', 'Claude'],
    ['the garden will grow', 'Garden tips for May. The best ones, from Will.'],
    ['the wine and the flood', 'WINE\nFLOOD LATEST'],
    ['growing tomatoes in pots', 'Growing Tomatoes\nThe Rail Strike'],
    ['many Americans agree', 'A history of America.'],
  ])('leave "%s" alone', (said, hints) => {
    expect(respelt(said, hints)).toBe(said);
  });

  it('correct a listed German name, but no noun from prose', () => {
    expect(respelt('mit Wolfgang Gasler', 'Wolfgang Gassler', false)).toBe('mit Wolfgang Gassler');
    expect(respelt('über die Karten', 'Wir reden heute über den Garten.', false)).toBe('über die Karten');
  });
});

it('spells a name as the episode mostly does', () => {
  const lines = ['We asked Kowalsky.', 'Then Kowalski agreed.', 'I met Kowalski twice.'].map((text) =>
    tokenise(text),
  );
  unifyNames(lines, lexicon);
  expect(textOf(lines[0])).toBe('We asked Kowalski.');
});
