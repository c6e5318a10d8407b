import type { ChapterKind } from '../core/chapter.ts';
import { mean } from '../core/statistics.ts';
import { dot } from '../nn/tensor.ts';
import type { Episode, Line, Passage } from './episode.ts';
import { type Features, type Forest, logit, sigmoid, UNKNOWN } from './trees.ts';

export const KINDS = ['intro', 'credits', 'advert'] as const satisfies ChapterKind[];

/** A logistic regression that says whether an English sentence's vector sounds like a kind of chapter. */
export interface Probe {
  weights: number[];
  bias: number;
}

export type KindModels = Record<ChapterKind, { probe: Probe; forest: Forest }>;

function anyOf(phrases: string): RegExp {
  return new RegExp(
    phrases
      .trim()
      .split(/\s*[;\n]\s*/)
      .join('|'),
    'giu',
  );
}

/** Turns of phrase that give a kind away, in English, German, Spanish and French. */
const CUES: Record<ChapterKind, RegExp> = {
  advert: anyOf(String.raw`
    brought to you by; sponsor; (promo|offer|discount|use|with) code; (%|percent) off; free (trial|shipping)
    (\.| dot |\s)comm? ?(/|(back)?slash); (go|head)( over)? to \S+( \S+)?(\.| dot )com; visit \S+( \S+)?(\.| dot )com
    at checkout; money.back; first (month|order|purchase); terms (and conditions )?apply
    werbung; werbepartner; präsentiert von; gutschein; rabatt; kostenlos testen; \.de ?(/|slash)
    patrocin; código promocional; de descuento; code promo; de réduction`),
  intro: anyOf(`
    welcome (back )?to; (i'm|i am) your host; (today's|this) (episode|show|podcast); my guest; our guest
    you're listening to; (hi|hello),? (everyone|everybody); top stories; let's get started
    willkommen; (dieser|neuen|heutigen) (episode|folge); los geht; viel spaß
    bienvenid; (este|el) episodio; bienvenue; cet épisode`),
  credits: anyOf(String.raw`
    for (listening|watching|tuning in|joining|coming on); see you (next|again|soon); (until|till) next; produced by
    subscribe; leave (us )?a review; that's (it|all) for; \b(good)?bye\b
    fürs zuhören; bis zum nächsten; bis (bald|nächste); tschüss; abonnier
    por escuchar; hasta la próxima; d'avoir écouté; à bientôt`),
};

/** Listeners skip these chapters unheard, so a long one is never given a kind. */
const MOST_SECONDS: Record<ChapterKind, number> = { advert: 420, intro: 300, credits: 240 };
const LEAST_CHANCE: Record<ChapterKind, number> = { advert: 0.6, intro: 0.4, credits: 0.4 };

/** Whether a chapter's place and length allow the kind. */
export function couldBe(kind: ChapterKind, { passages }: Episode, index: number): boolean {
  if (passages.length < 2 || passages[index]!.end - passages[index]!.start > MOST_SECONDS[kind]) return false;
  if (kind === 'advert') return true;
  if (index !== (kind === 'intro' ? 0 : passages.length - 1)) return false;
  // One that is as long as the topics is a topic, with a greeting before it or a farewell after.
  const lengths = passages.toSpliced(index, 1).map(({ length }) => length);
  return passages[index]!.length < 0.65 * mean(lengths);
}

/** The mean over each third of a chapter's words. */
function byThirds({ lines, length }: Passage, value: (line: Line) => number): number[] {
  const perToken = lines.flatMap((line) => Array<number>(line.tokens.length).fill(value(line)));
  return [0, 1, 2].map((third) => mean(perToken.slice((third * length) / 3, ((third + 1) * length) / 3)));
}

export function describeKind(kind: ChapterKind, episode: Episode, index: number, probe: Probe): Features {
  const passage = episode.passages[index]!;
  const text = passage.lines
    .map(({ sentence }) => sentence.text)
    .join(' ')
    .replaceAll('’', "'");
  const cues = [...text.matchAll(CUES[kind])].map((match) => match.index / text.length);
  const weights = Float32Array.from(probe.weights);
  // The probe reads only the English encoder's vectors.
  const thirds =
    episode.lexicon && byThirds(passage, ({ vector }) => sigmoid(dot(vector, weights) + probe.bias));
  const others = episode.passages.filter((other) => other !== passage);
  const shared = [...passage.stems.keys()].filter((stem) => others.some(({ stems }) => stems.has(stem)));
  return {
    tokens: passage.length,
    cues: cues.length,
    cueDensity: cues.length / (passage.length + 20),
    firstCue: cues[0] ?? 2,
    lastCue: cues.at(-1) ?? -1,
    sound: thirds ? mean(thirds) : UNKNOWN,
    weakestThird: thirds ? Math.min(...thirds) : UNKNOWN,
    lastThird: thirds?.[2] ?? UNKNOWN,
    relativeLength: passage.length / (mean(others.map(({ length }) => length)) + 1),
    sharedWords: shared.length / (passage.stems.size + 1),
  };
}

/** Makers often leave a topic's first minutes in an advert's chapter, so the trees alone would let it be skipped. */
function sellsThroughout({ cues, firstCue, lastCue, weakestThird }: Features): boolean {
  if (weakestThird === UNKNOWN) return firstCue! < 0.4 && lastCue! > 0.6;
  return cues! > 0 && weakestThird! > 0.2 && lastCue! > 0.5;
}

export function findKind(episode: Episode, index: number, models: KindModels): ChapterKind | undefined {
  return KINDS.find((kind) => {
    if (!couldBe(kind, episode, index)) return false;
    const { probe, forest } = models[kind];
    const features = describeKind(kind, episode, index, probe);
    if (kind === 'advert' && !sellsThroughout(features)) return false;
    return sigmoid(logit(forest, features)) >= LEAST_CHANCE[kind];
  });
}
