import { Counts } from '../counts.ts';
import { EVERYDAY_RARITY, englishStem, type Lexicon } from '../lexicon.ts';
import { isMark, Tag, wordClasses } from '../tokens.ts';
import { type ChineseWord, chineseWords, GRAMMATICAL, simplify } from './chinese-words.ts';
import { markCompounds } from './compounds.ts';
import type { Language } from './language.ts';
import { stopWords } from './stop-words.ts';

const STOP_WORDS = stopWords('zh');

const CLASSES = wordClasses({
  of: '的',
  and: '和 与 跟',
  filler: '这个 那个 一个 一些 这种 那种 这些 那些 一种',
  vagueNoun: '节目 话题 问题 听友 过程 方式 形式 状态 阶段 时候 原因 小时 时间 朋友 最好',
  other: '没有 不是 可以 可能 还是 开始 需要 不要 怎么 为什么 什么 如何 哪些 是否 重要 不同',
});

/** Of the chapters that say a word, the share whose maker put it in the title. */
const TITLE_RATE = { vague: 0.009, topical: 0.035 };
/** A word that is rarer may have missed the titles by chance. */
const COMMON_RARITY = 4;
/** The dictionary takes 拳击 and 焦虑 for a verb and an adjective. So many uses as a noun overrule it. */
const NOMINAL_SHARE = { subject: 0.05, everyday: 0.2 };
/** The dictionary lists some adverbials as nouns: 在职场上, 全球范围内. */
const PLACE = /^.{3,}[上里内]$/u;
const BEFORE_NOUN = /^(?:的|[这那一][个种些]|关于|对于)$/;
const AFTER_NOUN = /^(?:的|是|[,.?])$/;

/** For each word, the share of its uses that are a noun's: 的运营 and 这种焦虑 count half, and in full before a pause. */
function nominalShares(lines: readonly ChineseWord[][]): Counts {
  const uses = Counts.of(lines.flat().map(({ key }) => key));
  const shares = new Counts();
  for (const line of lines) {
    line.forEach(({ key }, at) => {
      if (!BEFORE_NOUN.test(line[at - 1]?.key ?? '')) return;
      shares.add(key, (AFTER_NOUN.test(line[at + 1]?.key ?? '.') ? 1 : 0.5) / (uses.count(key) + 2));
    });
  }
  return shares;
}

/** Chinese, by jieba's dictionary and by which words makers put in titles. `english` tells "OK" from "agent". */
export function chinese(lexicon: Lexicon, english: Lexicon): Language {
  function tagWord({ key, part, hinted }: ChineseWord, nominalShare: number): Tag {
    if (hinted) return Tag.noun;
    if (key.length < 2 || STOP_WORDS.has(key) || !/\p{L}/u.test(key) || !/^[nvaxjlibs]/.test(part))
      return Tag.other;
    // 聊聊 and 谈谈 are in many titles, and name nothing.
    if (part.startsWith('v') && key[0] === key[1]) return Tag.other;
    if (PLACE.test(key)) return Tag.other;
    const titleRate = lexicon.titleRate(key);
    const isTopical = (titleRate ?? 0) >= TITLE_RATE.topical;
    const isScrap =
      GRAMMATICAL.test(key) || (!isTopical && english.rarity(englishStem(key)) < EVERYDAY_RARITY);
    if (part === 'x' && isScrap) return Tag.other;
    const isCommon = lexicon.rarity(key) < COMMON_RARITY;
    const isNoun = /^[nxjs]|n$/.test(part);
    if (isCommon && titleRate! < TITLE_RATE.vague) return isNoun ? Tag.vagueNoun : Tag.other;
    if (isNoun || nominalShare >= (isTopical || !isCommon ? NOMINAL_SHARE.subject : NOMINAL_SHARE.everyday))
      return Tag.noun;
    // A verb that titles often have may stand before a noun as an adjective does: 赚钱能力.
    return /^[ab]/.test(part) || isTopical ? Tag.adjective : Tag.verb;
  }

  return {
    tag(lines) {
      const cut = chineseWords(lines);
      const shares = nominalShares(cut);
      for (const [place, words] of cut.entries()) {
        for (const word of words)
          if (!isMark(word)) word.tag = CLASSES.get(word.key) ?? tagWord(word, shares.count(word.key));
        lines[place]!.splice(0, Infinity, ...words);
      }
      markCompounds(lines, () => false, 'NA');
    },
    isStopWord: (key) => STOP_WORDS.has(simplify(key)),
    stem: simplify,
    grammar: [
      // 咖啡, 电动汽车, 赚钱能力
      ['noun', '[NMA]M{1,2}|[NM]'],
      ['noun', '[NMA]M(?=M)'],
      ['noun', '[NM](?=M)'],
      // 电动汽车的电池
      ['linked', '(?<![NM])(?:A[NM]|N)[NM]?OF?(?:A[NM]|N)[NM]?(?![NMOZV])'],
      ['list', '(?<![NMO])NM?JF?NM?(?![NMOZV])'],
    ],
    // Talk in traditional characters can hardly do without these two words.
    polish: (title, lines) =>
      lines.some(({ tokens }) => tokens.some(({ text }) => /^(?:我們|這個)$/.test(text)))
        ? title.replaceAll('与', '與')
        : title,
    lexicon,
  };
}
