// Made-up episodes. No tagger trained on these words.
import { readChapters, readTranscript } from '../../src/index.ts';
import { example } from '../support/audio.ts';

const { sentences } = await readTranscript(example('vtt'));
const { chapters } = await readChapters(example('reference.json'));

const [intro, bread, jupiter, tire, bees, interest] = chapters.map(({ start }, index) =>
  sentences
    .filter((one) => one.start > start - 0.5 && one.start < (chapters[index + 1]?.start ?? 1e9) - 0.5)
    .map(({ text }) => text)
    .join(' '),
);

/** The example show's chapters. */
export const SHOW = { intro, bread, jupiter, tire, bees, interest };

export const ADVERTS = {
  'read by the host': `This episode is brought to you by Fernway. Fernway makes luggage that's built to last a lifetime.
    I took their carry-on to four countries last year, and it still looks new. Every bag comes with a hundred day trial.
    Go to fernway.com slash wonders and use code wonders for 15% off your first order.`,
  inserted: `Cold outside? Warm up with a bowl of Kettleby's. Our soups are slow cooked with real vegetables, and ready in
    just three minutes. Pick up two cans for four dollars at your local grocery store, now through January.
    Kettleby's. Comfort you can count on. Offer valid while supplies last.`,
};

export const TALK = {
  "a guest's new album": `My guest has a new album out this week. Tell me about it. Yeah, it's called Paper Boats, and
    I wrote most of it on the road. It's on Spotify and everywhere else, so go check it out. We're touring in the fall,
    and you can get tickets on my website. Which song means the most to you? I think the last one, it's about my brother.`,
  'news of a sale': `The country's largest toy chain is closing its stores. Everything will be sold at up to 70% off,
    and gift cards can be used until the end of the month. The company blamed online competition.
    About four thousand people will lose their jobs.`,
};

export const GERMAN = {
  intro: `Sie sind nass, sie sind selten, und kaum jemand kennt sie. In dieser Folge von Draußen fahren wir ins Moor.
    Ich bin Britta, und eine Biologin zeigt mir, was dort wächst. Willkommen, und viel Spaß beim Hören.`,
  credits: `Und das war unser Ausflug. Erzählt gern weiter, dass es uns gibt. Danke, dass ihr zugehört habt.
    Bis zum nächsten Mal.`,
  before: `Heute sprechen wir über Moore und warum sie für das Klima so wichtig sind. Ein Moor wächst nur etwa einen
    Millimeter im Jahr. Die Pflanzen verrotten im Wasser nicht, und so entsteht Torf. Darin steckt mehr Kohlenstoff als in
    allen Wäldern zusammen. Was passiert denn, wenn man ein Moor trockenlegt? Dann kommt Luft an den Torf, und er zersetzt
    sich. In Deutschland ist das mit fast allen Mooren geschehen. Die Bauern brauchten damals einfach das Land.`,
  advert: `Diese Folge wird präsentiert von Radwerk. Bei Radwerk bekommst du dein neues E-Bike im Abo, mit Versicherung
    und Reparatur. Du kannst jeden Monat kündigen. Mit dem Code Moor sparst du dreißig Euro im ersten Monat.
    Alle Infos findest du auf radwerk.de und in den Shownotes.`,
  after: `Kann man so ein Moor eigentlich wieder vernässen? Ja, man schließt die Gräben und wartet auf den Regen. Nach ein
    paar Jahren kommen die ersten Torfmoose zurück. Schwierig ist eher, dass die Flächen vielen Leuten gehören. Manche Höfe
    bauen dort inzwischen Schilf an. Andere halten Wasserbüffel. Ich glaube, ohne Förderung wird das aber nicht gehen.`,
};

/** News of two sentences each. */
export const BRIEFS = {
  en: [
    `Blue corn is becoming popular with cooks in Mexico and abroad, although it costs twice as much as the yellow kind.
    Mexico grows more kinds of corn than any other country in the world.`,
    `A library in Finland has been sent a book that was borrowed eighty years ago. It says that there will be no fine.`,
    `Researchers say that people who walk for half an hour a day sleep better. Their study appears this week in a medical journal.`,
    `Thousands of people in India are celebrating the start of spring today. The festival goes on until Sunday.`,
  ],
  de: [
    `Blauer Mais wird bei Köchen immer beliebter, obwohl er doppelt so viel kostet wie gelber. Die meisten Sorten wachsen in Mexiko.`,
    `Eine Bücherei in Finnland hat ein Buch nach achtzig Jahren zurückbekommen. Auf eine Gebühr will sie verzichten.`,
    `Wer täglich eine halbe Stunde spazieren geht, schläft besser. Das zeigt eine Studie, die in dieser Woche erschienen ist.`,
    `In Indien feiern heute Tausende den Beginn des Frühlings. Das Fest dauert noch bis Sonntag.`,
  ],
};
