// Model-written sentences for made-up episodes. In each, # stands for a number and * for a few words of a subject.

export const NUMBERS = 'one two three four five six seven eight nine ten'.split(' ');
export const PARTS = ['act', 'chapter', 'part'];

/** Each opens a part. % stands for what the show calls one. */
export const HEADINGS = [
  '% #.',
  '% #.',
  '% #.',
  '% #, *.',
  '% #, *.',
  '% #: *.',
  'And now, % #.',
  'Which brings us to % #.',
  'Which brings us to % # of our show.',
  "We've arrived at % # of our program.",
  'This is % #, *.',
  'On to % #, *.',
];

/** The same words, said in passing. */
export const MENTIONS = [
  'You get into that in % #.',
  'I think that is in % # of the book.',
  'It was % # that took me the longest to write.',
  'We talked about this back in % #, right?',
  "That's basically what % # is about.",
  '% # is really about *.',
  '% #, I think, has the numbers on that.',
  'And by % # you already know how it ends.',
  'People keep quoting % # at me.',
  'If you read % #, it says *.',
  "There's a whole bit on it in % #.",
  'I nearly cut % # altogether.',
  'I really liked % #.',
  'My favourite was % #.',
  'Have you got to % #?',
  '% #?',
  '% # was *.',
  '% # has *.',
  '% #, for example, is about *.',
  '% #, if I remember, deals with *.',
  '% #, you know, where you talk about *.',
  '% #, I guess, would be *.',
  'So in % #, you write that *.',
  "We'll get to % # later.",
  'And then % # goes into *.',
  'See % #.',
];

/** Said before a break, of what follows it. */
export const TEASERS = [
  'When we come back, *.',
  "When we come back, we'll hear about *.",
  'Coming up, *.',
  'Coming up after the break, *.',
  'After the break, *.',
  'Still to come, *.',
  'Just ahead, *.',
  'In a moment, *.',
  'When we return, *.',
  'When we get back, *.',
  'Up next, after this, *.',
  'Coming up next, *.',
  'On the other side of the break, *.',
  'Right after these messages, *.',
  'And when we come back, I want to ask you about *.',
  "We'll talk about * when we come back.",
  'More on * after the break.',
  "We're going to take a quick break, and when we return, *.",
  "We need to take a short break, but after that, let's talk about *.",
];

export const SIGN_OFFS = [
  'Stay with us.',
  "We'll be right back.",
  "Don't go anywhere.",
  "That's in a minute, when our program continues.",
  "That's after this.",
  'Stick around.',
  'Stay tuned.',
  'Back in a minute.',
  "Don't go away.",
  "That's coming up.",
  'Be right back after this.',
  'More in a moment.',
];

export const RETURNS = ['Welcome back.', "And we're back.", "Okay, we're back.", 'Welcome back to the show.'];
