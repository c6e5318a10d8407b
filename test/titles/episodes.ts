import { openTools } from '../../tools/titles/corpus.ts';

export const tools = openTools({ cache: false, threads: 1 });

type Settings = { language?: string; hints?: string; only?: number[] };

/** An episode whose chapters have these sentences, spoken at about 150 words a minute. */
export function episodeOf(chapters: string[][], language?: string) {
  const starts = [];
  const sentences = [];
  let time = 0;
  for (const texts of chapters) {
    starts.push(time);
    for (const text of texts) {
      const end = time + text.length / 15;
      sentences.push({ start: time, end, text });
      time = end;
    }
    time += 1;
  }
  return { transcript: { sentences, duration: time, language }, starts };
}

export function read(chapters: string[][]) {
  const { transcript, starts } = episodeOf(chapters);
  return tools.titles.read({ transcript }, starts, undefined, {});
}

export function write(chapters: string[][], { language, ...options }: Settings = {}, task = {}) {
  const { transcript, starts } = episodeOf(chapters, language);
  return tools.titles.write(
    { transcript },
    starts.map((start) => ({ start })),
    options,
    task,
  );
}

const lines = (text: string) => text.trim().split(/\s*\n\s*/);

export const intro = lines(`
  Hello and welcome to the Allotment Hour, I'm your host, Petra Lind.
  On today's episode we have tomatoes, a railway strike and some bread.
  Let's get started.`);

export const garden = lines(`
  So, um, let's talk about growing tomatoes in a small garden.
  Tomato plants need six hours of sun and a deep bed of rich soil.
  I dig compost into the soil in April, before the seedlings go out.
  My neighbour once saw Taylor Swift at the airport, by the way.
  Anyway, the seedlings should be planted deep, because tomato plants grow roots from the stem.
  Water the soil and not the leaves, or you will get blight.
  Blight is a fungus, and it can kill tomato plants in a week.
  A thick layer of mulch keeps the soil damp through the summer.
  When the first fruit sets, feed the tomatoes with potash.
  With good compost, even a small garden gives you tomatoes until October.`);

export const strike = lines(`
  A rail strike has stopped most trains in France for a third day.
  The unions called the rail strike over a pension reform that would raise the retirement age.
  Train drivers say the pension reform would cost them two years of rest.
  In Paris, commuters queued for buses, and many walked to work.
  The government of France says the pension system is running out of money.
  Talks between the unions and the transport minister broke down last night.
  The unions warn that the rail strike could last until Christmas.
  Freight trains have stopped too, and factories are short of parts.`);

export const bread = lines(`
  Our listener Tom wants to know how to keep a sourdough starter alive.
  A sourdough starter is just flour and water with wild yeast in it.
  You feed the starter with fresh flour, and the wild yeast makes it bubble.
  Rye flour wakes a tired starter faster than white flour does.
  For a good loaf, let the dough rise slowly in the fridge.
  Then bake the bread in a very hot pot with the lid on.
  The steam gives sourdough bread its crust.
  If the sourdough starter smells of vinegar, it is hungry, so feed it.`);

export const credits = lines(`
  That's all for this week, and thank you so much for listening.
  The show is produced by Sam Okafor, with music by Ida Berg.
  Please subscribe and leave us a review, and we'll see you next week.
  Goodbye.`);

export const cluster = lines(`
  We moved all of our servers to Cooper Netties last spring.
  Cooper Netties restarts a container when it crashes.
  The hard part of Cooper Netties is the networking between containers.
  Our Cooper Netties cluster now runs forty services.
  I would not use Cooper Netties for a single small website.
  But a Cooper Netties cluster pays off once you have many containers.`);

export const german = [
  lines(`
    Heute sprechen wir über künstliche Intelligenz in der Medizin.
    Mit künstlicher Intelligenz finden Ärzte einen Tumor oft früher.
    Die Software vergleicht Röntgenbilder von tausenden Patienten.
    Aber künstliche Intelligenz macht auch Fehler, äh, gerade bei seltenen Krankheiten.
    Deshalb prüfen Ärzte jede Diagnose noch einmal selbst.
    Für die Medizin ist künstliche Intelligenz also ein Werkzeug.`),
  lines(`
    Kommen wir zum Ausbau der Radwege in den Städten.
    Viele Radwege enden plötzlich an einer Kreuzung.
    Der Ausbau der Radwege kostet Geld und vor allem Parkplätze.
    In den Niederlanden fahren schon die Kinder mit dem Fahrrad zur Schule.
    Sichere Radwege bringen mehr Menschen auf das Fahrrad.
    Ohne den Ausbau der Radwege bleibt das Auto die erste Wahl.`),
];

export const japanese = [
  [
    '今日は地球温暖化の影響について話します。',
    '地球温暖化で海面が上がっています。',
    '海面の上昇は島の生活を変えます。',
    '地球温暖化の影響は農業にも出ています。',
  ],
  [
    '次は将棋の歴史です。',
    '将棋の歴史は平安時代に始まりました。',
    '江戸時代には名人の制度ができました。',
    '今では人工知能が将棋を研究しています。',
  ],
];

export const chinese = [
  [
    '今天我们来谈电动汽车的电池。',
    '电动汽车的电池越来越便宜。',
    '很多城市都在建设充电站。',
    '电动汽车的销量去年增加了一倍。',
  ],
  ['下面介绍中国的茶叶。', '绿茶的产地主要在南方。', '茶叶的味道和水温有关。', '好的茶叶需要慢慢品尝。'],
];

export const spanish = [
  lines(`
    Hoy hablamos del cambio climático y de la sequía.
    El cambio climático afecta a los olivos de Andalucía.
    Con la sequía, el precio del aceite sube cada mes.
    Los agricultores temen que el cambio climático acabe con los olivos.`),
];

export const asCaptions = (texts: string[]) => texts.map((text) => text.toLowerCase().replace(/[.,?!]/g, ''));
