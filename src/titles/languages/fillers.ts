/** The words that only keep talk going. Each pattern is for lower-case words, with spaces between them. */
interface Fillers {
  /** Says nothing when commas set it off. */
  filler?: RegExp;
  /** Says nothing at a sentence's start. */
  opener?: RegExp;
  /** A closing filler that asks only for a nod, and makes no question of the sentence. */
  nod?: RegExp;
  /** Before such a word, one of a filler's two commas is still needed. Default: before any. */
  keepsComma?: RegExp;
  /** A sentence that opens so leans on the one before it. */
  leaning?: RegExp;
  /** A sentence that ends so was broken off. */
  dangling?: RegExp;
}

const FILLERS = new Map<string, Fillers>(
  Object.entries({
    en: {
      filler: /^(?:you know|i mean|like|yeah|so|well|okay|right|oh)$/,
      opener: /^(?:and|so|but|yeah)$/,
      nod: /^right$/,
      keepsComma: /^(?:i|you|we|they|s?he|it|there|this|that|but|so|which|because|if|when)(?:'\w+)?$/,
      leaning:
        /^(?:it|that|this|th[eo]se|they|he|she|his|her|their|which|because|or|then|who|where|like)(?:'\w+)?$/,
    },
    de: {
      filler: /^(?:ja|naja|genau|okay|also|ne|ich meine?)$/,
      opener: /^aber$/,
      nod: /^ne$/,
      leaning: /^(?:und|oder|dann|dass?|da|desto|weil|wobei|sondern|deswegen|dies(?:e[mnrs]?)?|er|sie)$/,
      dangling: /^(?:und|oder|aber|also|wenn|weil|dass)$/,
    },
    zh: {
      filler: /^(?:对|好|啊|哦|是 ?的|就是|然后|其实|[对是] ?吧)$/,
      opener: /^(?:然后|所以|但是|就是|那么|啊)$/,
      nod: /吧$/,
      leaning: /^(?:[他她它这].?|因为|还有|而且|包括|比如说?|或者|另外)$/,
      dangling: /^(?:一个|这个|就是|然后|因为)$/,
    },
  }),
);

export function fillersFor(language: string): Fillers {
  return FILLERS.get(language) ?? {};
}
