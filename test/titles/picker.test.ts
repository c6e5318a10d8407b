import { describe, expect, it } from 'vitest';
import { openLexicon } from '../../src/titles/lexicon.ts';
import { describePicks } from '../../src/titles/picker/picker.ts';
import { buildChineseLexicon } from '../../tools/titles/chinese-lexicon.ts';
import * as show from './episodes.ts';

const { write } = show;
const offered = ({ title, alternatives, keywords = [] }) => [title, ...alternatives, ...keywords];

const fashion = [
  '对，其实我觉得我们今天可以聊一下职场穿搭。',
  '然后很多人可能觉得穿搭这个东西非常难。',
  '嗯，其实职场穿搭的原则就是简单，对吧？',
  '我觉得面试的时候，穿搭会影响第一印象。',
  '所以面试的穿搭最好是一件西装，西装非常保险。',
  '比如说我的MBTI是内向的，我就喜欢深色的西装。',
];

describe('the picker', () => {
  it('names a Chinese subject that the dictionary lacks, and offers no filler, pronoun or verb', async () => {
    const [written] = await write([fashion], { language: 'zh' });
    expect(written.title).toMatch(/穿搭/);
    expect(offered(written).join()).not.toMatch(/其实|觉得|可能|非常|东西|时候|然后|我|喜欢|这个/);
  });

  it.each([
    ['zh', '对，然后MBTI测试把人的性格分成十六种类型，对吧？', 'MBTI测试把人的性格分成十六种类型。'],
    [
      'de',
      'So sehe ich das Modell, genau, als Hilfe für jedes Team.',
      'So sehe ich das Modell, als Hilfe für jedes Team.',
    ],
  ])(
    "quotes %s without its own fillers, and with no other language's taken out",
    async (language, said, quoted) => {
      expect((await write([[said]], { language }))[0].summary).toBe(`“${quoted}”`);
    },
  );

  it('writes traditional characters for talk that has them', async () => {
    const housing = [
      '今天我們來談談臺北的房價。',
      '房價這幾年漲得非常快，年輕人都買不起房子。',
      '政府推出了社會住宅，但是社會住宅的數量還是不夠。',
      '我們覺得房價和租金都還會上漲。',
    ];
    const [written] = await write([housing], { language: 'zh' });
    expect(written.title).toMatch(/房價/);
    expect(offered(written).join()).not.toMatch(/与|价|我們|覺得|談談|還是/);
  });

  it('keeps a hinted Chinese name whole', async () => {
    const talk = ['今天聊聊好想来的生意。', '好想来的门店越来越多。', '零食的价格是好想来的优势。'];
    const [{ keywords }] = await write([talk], { language: 'zh', hints: '好想来' });
    expect(keywords).toContain('好想来');
  });

  it("takes no sentence's first verb for a German noun, and keeps a borrowed term whole", async () => {
    const talk = [
      'Lass uns heute über Infrastructure as Code sprechen.',
      'Hättest du gedacht, dass Infrastructure as Code so alt ist?',
      'Mit Terraform beschreibst du jeden Server in einer klassischen Datei.',
      'Lass mich erklären, warum Terraform bei Infrastructure as Code so beliebt ist.',
    ];
    const [written] = await write([talk], { language: 'de' });
    expect(written.title).toMatch(/Infrastructure as Code/);
    expect(offered(written).join()).not.toMatch(/lass|hättest/i);
  });

  it("ends no phrase on an owner, as the writer's stand-in", async () => {
    const talk = ["Ronald Cotton's trial lasted a week.", "The jury heard Ronald Cotton's alibi."];
    const [drafts] = await describePicks(await show.read([talk]), [0]);
    expect(drafts.length).toBeGreaterThan(0);
    for (const { text } of drafts) expect(text).not.toMatch(/'s(?:$|:| and)/);
  });

  it('joins Spanish phrases with "e" before an i', async () => {
    const talk = ['El estrés causa el insomnio.', 'Con el estrés, el insomnio dura meses.'];
    expect((await write([talk], { language: 'es' }))[0].title).toBe('Estrés e insomnio');
  });

  it('is surer of a chapter with a subject than of small talk', async () => {
    const chat = [
      'Mein Nachbar hat gestern ein Paket bekommen.',
      'Danach war ich kurz im Keller.',
      'Und heute gab es bei uns Suppe.',
    ];
    const [subject, , talk] = await write([...show.german, chat], { language: 'de' });
    expect(subject.titleConfidence).toBeGreaterThan(0.5);
    expect(talk.titleConfidence).toBeLessThan(0.35);
  });
});

describe('the Chinese lexicon', () => {
  it("learns which words reach titles, and holds none of one show's own", () => {
    const episodeOf = (name: string, own: string) => {
      const { transcript, starts } = show.episodeOf([...show.chinese, [own]], 'zh');
      const titles = ['電池的價格', '茶叶', '其他'];
      const chapters = starts.map((start, index) => ({ start, title: titles[index] }));
      return { show: name, path: name, transcript, chapters };
    };
    const episodes = [
      ...Array(4).fill(episodeOf('one', '我们去看熊猫。')),
      ...Array(4).fill(episodeOf('two', '我们去看长城。')),
    ];
    const lexicon = openLexicon(buildChineseLexicon(episodes));
    expect(lexicon.titleRate('电池')).toBeGreaterThan(10 * lexicon.titleRate('城市'));
    expect(lexicon.rarity('我们')).toBeLessThan(lexicon.rarity('茶叶'));
    expect(lexicon.rarity('熊猫')).toBe(Infinity);
  });
});
