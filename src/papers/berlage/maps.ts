import { escapeUTF8 as text } from 'entities';
import { Resampler } from '../../audio/decoding/resampler.ts';
import { toPcm, wavHeader } from '../../audio/wav.ts';
import type { Example } from '../../core/episode.ts';
import { Random } from '../../core/random.ts';
import { firstAtLeast } from '../../core/search.ts';
import { row } from '../../nn/tensor.ts';
import { CLIP_RATE, melPower } from '../../sound/embedder/mel.ts';
import { openGenerator, stack } from '../../sound/embedder/network.ts';
import { type Clip, playClips } from '../generator/clips.ts';
import type { Generator } from '../generator/file.ts';
import type { Figure } from '../report.ts';
import type { StudyContext } from '../study.ts';
import { TEST_FOLD } from './generators.ts';
import { tsne } from './tsne.ts';

/** The page holds each point's sound, so both are kept small. */
const POINTS = 250;
const PLAYBACK_RATE = 11_025;
const SIZE = 300;

const STYLE = `<style>.maps circle { cursor: pointer; opacity: 0.8; } .maps circle:is(:hover, :focus) { stroke: var(--ink); opacity: 1; outline: none; }
.maps svg { border: 1px solid var(--rule); max-width: 30rem; } .maps span { white-space: nowrap; margin-right: 0.8em; }</style>`;

/** An inline script that plays a point's sound, which it looks up in the figure around it. */
const script = (sounds: string[]): string => `<script>{
const sounds = ${JSON.stringify(sounds)}, player = new Audio(), maps = document.currentScript.parentElement;
const play = ({ target, key }) => {
  if (!target.dataset.sound || (key && key !== 'Enter')) return;
  player.src = 'data:audio/wav;base64,' + sounds[target.dataset.sound];
  player.play().catch(() => {});
};
maps.addEventListener('click', play);
maps.addEventListener('keydown', play);
}</script>`;

type Point = Clip & { caption?: string };

function playable(samples: Float32Array): string {
  const pcm = toPcm(new Resampler(CLIP_RATE, PLAYBACK_RATE).push(samples.subarray(0, CLIP_RATE)));
  return Buffer.concat([wavHeader(pcm.length, PLAYBACK_RATE), pcm]).toString('base64');
}

function scaled(values: number[]): string[] {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return values.map((value) => (10 + ((SIZE - 20) * (value - low)) / (high - low || 1)).toFixed(1));
}

/** A t-SNE map of the same clips by each generator. */
async function maps(
  title: string,
  all: Point[],
  generators: Generator[],
  { context, task }: StudyContext,
): Promise<Figure> {
  task.onProgress?.({ stage: 'train', subject: 'maps', done: 0 });
  const chosen = new Set(new Random(1).shuffled(all).slice(0, POINTS));
  const heard: [Point, Float32Array][] = [];
  for await (const cut of playClips(
    all.filter((clip) => chosen.has(clip)),
    CLIP_RATE,
    task,
  ))
    heard.push(cut);
  const labels = [...new Set(heard.map(([{ label }]) => label))];
  // The golden angle keeps any number of hues apart.
  const colour = (label: string): string =>
    `hsl(${(labels.indexOf(label) * 137.5) % 360} 65% ${labels.indexOf(label) % 2 ? 60 : 42}%)`;
  const power = stack(heard.map(([, samples]) => melPower(samples)));

  const figures: string[] = [];
  for (const generator of generators) {
    const session = await openGenerator(generator.weights, context.runtime);
    const { embeddings } = await session.run({ power }).finally(() => session.dispose());
    const places = tsne(
      heard.map((_, index) => row(embeddings, index)),
      new Random(1),
    );
    const [xs, ys] = [scaled(places.map(([x]) => x)), scaled(places.map(([, y]) => y))];
    const points = heard.map(
      ([{ label, caption = label }], index) =>
        `<circle cx="${xs[index]}" cy="${ys[index]}" r="4" fill="${colour(label)}" tabindex="0" data-sound="${index}"><title>${text(caption)}</title></circle>`,
    );
    figures.push(
      `<figure><figcaption>${generator.task}</figcaption><svg viewBox="0 0 ${SIZE} ${SIZE}">${points.join('')}</svg></figure>`,
    );
  }
  const legend = labels.map(
    (label) => `<span><b style="color: ${colour(label)}">●</b> ${text(label)}</span>`,
  );
  const sounds = heard.map(([, samples]) => playable(samples));
  return {
    kind: 'html',
    title,
    caption: "t-SNE of each generator's embeddings. Click a point to hear it.",
    html: `<div class="maps">${STYLE}<div class="curves">${figures.join('')}</div><p>${legend.join(' ')}</p>${script(sounds)}</div>`,
  };
}

/** A show's words, coloured by story. */
export function mapsOfShow(show: Example, generators: Generator[], lab: StudyContext): Promise<Figure> {
  const words = show.transcript.sentences.map(({ start, end, text: caption, speaker }): Point => {
    const story = `Story ${firstAtLeast(show.boundaries, end) + 1}`;
    return {
      audio: show.audio!,
      start,
      end,
      caption,
      source: story,
      label: speaker ? `${story}, ${speaker}` : story,
    };
  });
  return maps(`Map of the words of ${show.name}`, words, generators, lab);
}

/** Labelled sounds. ESC's come from the fold that the study's `sec` doesn't learn from. */
export function mapsOfClips(clips: Clip[], generators: Generator[], lab: StudyContext): Promise<Figure> {
  const unheard = clips.filter(({ fold }) => fold === TEST_FOLD);
  return maps('Map of labelled sounds', unheard.length ? unheard : clips, generators, lab);
}
