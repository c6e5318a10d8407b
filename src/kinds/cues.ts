// Turns of phrase that sentence vectors blur. They are evidence for the tagger, and decide nothing alone.

function anyOf(phrases: string): RegExp {
  const choices = phrases.trim().split(/\s*[;\n]\s*/);
  return new RegExp(choices.join('|'), 'gu');
}

/** In English, German, Spanish, French and Chinese, for text in lower case. */
const CUES = {
  disclosure: anyOf(String.raw`
    brought to you by; sponsored by; (our|today's|week's|first|next|a|the) sponsor; for (sponsoring|supporting (the|this|our))
    presented by; (support|message|episode).{0,30} comes? from; is supported by; our (friends|partners?) (over )?at; partnered with
    werbung; werbepartner; präsentiert von; unterstützt von; (episoden|unser\w*)[ -]?sponsor; patrocin; sponsorisé; 赞助; 冠名`),
  address: anyOf(String.raw`
    (\w\.| dot | punkt | punto | point )(com|net|org|io|ai|co|de|fm|edu|gov|dev|tv)\b; \b(com|de) ?(/|(forward |back)?slash)
    \b1.?8\d\d\b; links? (is |are )?(down )?(below|in the (video )?(description|show ?notes)); download the \S+( \S+)? app; app store
    in den show.?notes; 链接; 小程序; 旗舰店`),
  offer: anyOf(String.raw`
    (promo|offer|discount|use|using|with|enter)( the| our| my)? code; (%|percent|\$\d+|dollars) (off|discount); at checkout
    free (trial|shipping|gift|month|quote); (for|months?|days?|risk|it).free; money.back; first (month|order|purchase|box)
    limited.time; (special|exclusive) (offer|deal); save (up to )?\$?\d; (our|my) listeners
    gutschein; rabatt; kostenlos; código promocional; de descuento; code promo; de réduction; 优惠; 折扣; 专属`),
  appeal: anyOf(String.raw`
    \b(go|head)( on)?( over)? to \S+( \S+)?( dot |\.\w); \bvisit\b; (learn|find out) more; sign up; get started; check (it|them) out
    \b(try|shop|order|call|book|switch|download|join|apply)\b.{0,30}\b(today|now)\b; mehr (infos|dazu|unter); jetzt (testen|bestellen); 下单`),
  smallPrint: anyOf(`
    (terms|conditions|restrictions|exclusions|fees)( may)? apply; for (full )?details; member fdic; not available in; (may|results) vary
    subject to (credit|approval|change); participating; supplies last; side effects; (ask|talk to) your doctor; risiken und nebenwirkungen`),
  trailer: anyOf(`
    wherever you (get|listen|find); (apple|on) podcasts?; spotify; new (podcast|season|series|episodes); (the )?host of
    now (streaming|playing); in theaters; überall,? wo es podcasts`),
  leaving: anyOf(`
    (be )?right back; (quick|short|take a) (break|moment|second); after (this|the break); when we (come back|return); a word from
    before we (get|go|continue|jump|dive); gleich (geht|weiter); kurze (pause|unterbrechung); ya volvemos`),
  returning: anyOf(`
    back to (the|our|my) (show|episode|conversation|interview|podcast|program|video); (we're|we are|welcome) back
    zurück zu; werbung ende; weiter geht; estamos de vuelta`),
  greeting: anyOf(`
    welcome (back )?to; (i'm|i am) your host; (today's|this) (episode|show|podcast); my guest; our guest
    you're listening to; (hi|hello),? (everyone|everybody); top stories; let's get started
    willkommen; (dieser|neuen|heutigen) (episode|folge); los geht; viel spaß
    bienvenid; (este|el) episodio; bienvenue; cet épisode; 欢迎(收听|来到); 大家好`),
  farewell: anyOf(String.raw`
    for (listening|watching|tuning in|joining|coming on); see you (next|again|soon); (until|till) next; produced by
    subscribe; leave (us )?a review; that's (it|all) for; \b(good)?bye\b
    fürs zuhören; bis zum nächsten; bis (bald|nächste); tschüss; abonnier
    por escuchar; hasta la próxima; d'avoir écouté; à bientôt; 感谢.{0,4}收听; 下期; 拜拜; 再见`),
  listener: anyOf(String.raw`\b(your?|du|dein\w*|euer|eure\w*|tus?|vous|votre)\b; 你的`),
  speaker: anyOf(String.raw`\b(i|my|me|ich|mein\w*|yo|je)\b`),
  hesitation: anyOf(String.raw`
    \b(u[hm]|yeah|you know|i mean|i think|(kind|sort) of|like,|halt|irgendwie|o sea|euh); äh; 就是; 我觉得`),
  question: /[?？]/gu,
};

export const CUE_NAMES = Object.keys(CUES) as (keyof typeof CUES)[];

/** How often a sentence has each sort of cue. */
export function countCues(text: string): number[] {
  const plain = text.toLowerCase().replaceAll('’', "'");
  return CUE_NAMES.map((name) => plain.match(CUES[name])?.length ?? 0);
}
