const THANKS =
  /(?:to you by|(?:sponsored|supported|presented) by|sponsors?(?:,| is)|comes from|präsentiert von|werbepartner(?:,| ist)?) (?:(?:our|my|the) (?:\w+ )?(?:friends|folks|partners?|sponsor,?) (?:over )?(?:at )?)?/giu;
/** Up to three capitalised words. */
const NAME =
  /^(?!(?:I|The|Our|This|And|We|You)\b)\p{Lu}[\p{L}\p{N}&-]+(?: \p{Lu}[\p{L}\p{N}&-]+(?![\p{L}'’])){0,2}/u;
const DOMAIN = /([\p{L}\p{N}-]{3,40})(?:\.| dot )(?:com|de|io|ai|co|org|net|fm)\b/giu;
/** What firms put before their name when it is taken, as in trymoss.com. */
const DOMAIN_VERB = /^(?:get|try|drink|use|join|shop|meet|go)(?=.{3})/;
const MOST_WORDS = 3;

/** A name as a web address would spell it. */
export function squeeze(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

function thanked(text: string): { name: string; index: number }[] {
  return [...text.matchAll(THANKS)].flatMap(({ 0: phrase, index }) => {
    const name = NAME.exec(text.slice(index + phrase.length))?.[0];
    return name ? { name, index } : [];
  });
}

function domains(text: string): string[] {
  const names = [...text.matchAll(DOMAIN)].map(([, name]) => squeeze(name!));
  return names.flatMap((name) => [name, name.replace(DOMAIN_VERB, '')]);
}

/** The firms that a sentence thanks or gives the address of, squeezed. */
export function findBrands(text: string): string[] {
  const names = [...thanked(text).map(({ name }) => squeeze(name)), ...domains(text)];
  return [...new Set(names)].filter(({ length }) => length > 2);
}

/** The capitalised words that spell one of the text's web addresses. */
function addressed(text: string): { name: string; index: number }[] {
  const known = new Set(domains(text));
  const words = [...text.matchAll(/[\p{L}\p{N}&-]+(?:\.\p{L}+)?/gu)];
  return words.flatMap(({ 0: first, index }, place) => {
    if (!/\p{Lu}/u.test(first)) return [];
    const run = words.slice(place, place + MOST_WORDS).map(([word]) => word);
    const names = run.map((_, last) => run.slice(0, last + 1).join(' '));
    const name = names.findLast((words) => known.has(squeeze(words)) && text.startsWith(words, index));
    return name ? { name, index } : [];
  });
}

/** The names that an advert thanks, or whose web address it gives, in the order in which it says them. */
export function findSponsors(text: string): string[] {
  const sponsors: string[] = [];
  const mentions = [...addressed(text), ...thanked(text)].sort((left, right) => left.index - right.index);
  for (const { name } of mentions) {
    const overlaps = (known: string): boolean =>
      squeeze(known).includes(squeeze(name)) || squeeze(name).includes(squeeze(known));
    if (!sponsors.some(overlaps)) sponsors.push(name);
  }
  return sponsors;
}
