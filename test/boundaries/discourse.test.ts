import { expect, test } from 'vitest';
import { discourseFeatures } from '../../src/features/discourse/encoder.ts';
import { MARKERS, MOVES } from '../../src/features/discourse/markers.ts';

function movesOf(text: string, language: string) {
  const { data } = discourseFeatures({ sentences: [{ start: 0, end: 1, text }], duration: 1, language });
  return [...MOVES, 'question'].filter((_, column) => data[column]);
}

test.each([
  ['en', 'Yeah, okay, moving on to the next topic.'],
  ['de', 'Ja, gut, kommen wir zum nächsten Thema.'],
  ['es', 'Sí, bueno, pasemos al siguiente tema.'],
  ['fr', 'Oui, bon, passons au sujet suivant.'],
  ['it', 'Sì, bene, passiamo al prossimo argomento.'],
  ['nl', 'Ja, goed, door naar het volgende onderwerp.'],
  ['pt', 'Sim, bom, passando para o próximo assunto.'],
  ['zh', '对，好的，下一个话题。'],
])('a change of subject makes the same moves in %s', (language, text) => {
  expect(movesOf(text, language)).toEqual(['frames', 'agrees', 'movesOn', 'topic']);
});

test('a marker is a whole word, and an opener counts only at the start', () => {
  expect(movesOf('Butter is soft but subjective.', 'en')).toEqual([]);
  expect(movesOf('But thankfully not.', 'en')).toEqual(['objects', 'thanks']);
});

test('a language with no list still has its questions', () => {
  expect(movesOf('No, mikä on seuraava aihe?', 'fi')).toEqual(['question']);
});

test.each(Object.keys(MARKERS))('no list in %s matches a sentence without words', (language) => {
  expect(movesOf('…', language)).toEqual([]);
});
