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
  /** Speaks of the people who talk, and not of their subject. */
  personal?: RegExp;
  /** Points at something outside the sentence. */
  pointing?: RegExp;
  /** Softens or pads a statement. */
  hedge?: RegExp;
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
      personal: /^(?:i|me|my|you|your|we|us|our|let)(?:'\w+)?$/,
      pointing: /^(?:it|this|th[eo]se|they|them|their|he|him|his|she|her|here|that's)(?:'\w+)?$/,
      hedge:
        /^(?:like|just|kinda?|sorta?|basically|actually|really|maybe|guess|stuff|things?|something|gonna|wanna|whatever|yeah|okay|know|mean)$/,
    },
    de: {
      filler: /^(?:ja|naja|genau|okay|also|ne|ich meine?)$/,
      opener: /^aber$/,
      nod: /^ne$/,
      leaning: /^(?:und|oder|dann|dass?|da|desto|weil|wobei|sondern|deswegen|dies(?:e[mnrs]?)?|er|sie)$/,
      dangling: /^(?:und|oder|aber|also|wenn|weil|dass)$/,
      personal: /^(?:ich|mi(?:ch|r)|du|di(?:ch|r)|wir|uns|euch|[md]ein\w*)$/,
      pointing: /^(?:da|dies(?:e[mnrs]?)?|er|ihm|ihn|sie|hier|dort|dafür|damit|davon|solche[mnrs]?)$/,
      hedge:
        /^(?:halt|eben|irgend\w+|quasi|sozusagen|eigentlich|einfach|mal|so|ja|also|vielleicht|glaube?|okay|sachen)$/,
    },
    zh: {
      filler: /^(?:对|好|啊|哦|是 ?的|就是|然后|其实|[对是] ?吧)$/,
      opener: /^(?:然后|所以|但是|就是|那么|啊)$/,
      nod: /吧$/,
      leaning: /^(?:[他她它这].?|因为|还有|而且|包括|比如说?|或者|另外)$/,
      dangling: /^(?:一个|这个|就是|然后|因为)$/,
      personal: /^[我你您咱]/,
      pointing: /^[他她它这那]/,
      hedge: /^(?:就是|其实|可能|觉得|然后|的话|东西|事情|什么|好像|感觉|反正)$/,
    },
  }),
);

export function fillersFor(language: string): Fillers {
  return FILLERS.get(language) ?? {};
}
