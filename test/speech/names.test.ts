import { describe, expect, test } from 'vitest';
import type { Word } from '../../src/core/transcript.ts';
import { Runtime } from '../../src/nn/runtime.ts';
import { confirm, Hints, promptFor } from '../../src/speech/names/hints.ts';
import { unifySpellings } from '../../src/speech/names/spellings.ts';
import { whisperName } from '../../src/speech/whisper/config.ts';
import { loadVocabulary } from '../../src/speech/whisper/vocabulary.ts';

const { isCommon } = await loadVocabulary(new Runtime(), whisperName(), {});

/** A word a second. Whisper was unsure of those that start with `~`. */
const heard = (text: string): Word[] =>
  text.split(' ').map((word, start) => ({
    text: word.replace('~', ''),
    start,
    end: start + 1,
    confidence: word.startsWith('~') ? 0.4 : 0.95,
  }));
const textOf = (words: Word[]) => words.map(({ text }) => text).join(' ');

describe('hints', () => {
  const notes =
    '<h1>Building Better Tools</h1><p>We ask Victor Kovalchuk of Victoria about Kubernetes and OpenAI.</p>';
  const hints = new Hints(notes, isCommon);

  test.each([
    ['so ~Kovalchik said', ' Kovalchuk.'],
    ['we run ~Cooper ~Netties now', ' Kubernetes.'],
    ['at Open AI, they', ' OpenAI.'],
  ])('prompt for the name in "%s"', (text, prompt) => {
    expect(promptFor(hints.suspectsIn(heard(text)))).toBe(prompt);
  });

  test.each([
    'on ~Kubernetes, ~and ~OpenAI',
    'we are ~building ~better ~tools',
    'the cabinets are ~new',
    'so ~Victor said',
  ])('leave "%s" alone', (text) => expect(hints.suspectsIn(heard(text))).toEqual([]));

  test('change only what the second hearing confirms, and keep its punctuation and times', () => {
    const words = heard('~Kovalchik likes "~Cooper ~Netties\'s" logo');
    const again = [
      { text: 'Kovalchik', start: 0, end: 1 },
      { text: 'liked', start: 1, end: 2 },
      { text: 'Kubernetes', start: 2.1, end: 4, confidence: 0.9 },
    ];
    expect(confirm(words, hints.suspectsIn(words), again)).toEqual([
      ...words.slice(0, 2),
      { text: '"Kubernetes\'s"', start: 2, end: 4, confidence: 0.9 },
      words[4],
    ]);
  });
});

describe('a name', () => {
  const unified = (text: string, hints?: Hints) => textOf(unifySpellings(heard(text), isCommon, hints));

  test('gets the spelling that Whisper was surest of', () => {
    expect(unified('~Kovalchik, then Kovalchek and Kovalchek')).toBe(
      'Kovalchek, then Kovalchek and Kovalchek',
    );
    expect(unified('~San ~Pisa or Sampisa and Sampisa')).toBe('Sampisa or Sampisa and Sampisa');
  });

  test.each([
    ['a word of its own', 'Australia and Australia or ~Austria'],
    ['a contraction', "There is. There was. ~They're not"],
    ['heard clearly', 'Kovalchek and Kovalchek or Kovalchik'],
    ['another form', 'Kovalchek and Kovalchek or the ~Kovalcheks'],
    ['as well supported', '~Kovalchek and ~Kovalchek or ~Kovalchik and ~Kovalchik'],
  ])('stays if it is %s', (_, text) => expect(unified(text)).toBe(text.replaceAll('~', '')));

  test('stays if it is hinted', () => {
    expect(unified('Kovalchek and Kovalchek or ~Kovalchik', new Hints('Kovalchik', isCommon))).toMatch(
      /chik$/,
    );
  });
});
