import { effect } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import WaveSurfer from 'wavesurfer.js';
import { quantile } from '../../../../src/core/statistics.ts';
import type { Peaks } from '../../../../src/server/editor/schemas.ts';
import { type ApiError, api } from '../../api.ts';
import type { EditorProps } from '../controls.tsx';

const POLL_MS = 700;
const BAR_PIXELS = 2;
const BAR_STEP_PIXELS = 3;
const darkScheme = matchMedia('(prefers-color-scheme: dark)');

/** Loudness from 0 to 1 for the whole episode, scaled so that one bang doesn't flatten the rest. */
function toLoudness({ levels, perSecond }: Peaks, duration: number): Float32Array {
  const bytes = atob(levels);
  const loudness = new Float32Array(Math.max(1, Math.round(duration * perSecond)));
  for (let index = 0; index < bytes.length; index++) loudness[index] = (bytes.charCodeAt(index) / 255) ** 2;
  const stride = Math.ceil(bytes.length / 5000);
  const sample = loudness.subarray(0, bytes.length).filter((_, index) => index % stride === 0);
  const loud = quantile(sample, 0.9) || 1;
  return loudness.map((value) => Math.min(1, value / loud));
}

/** Each bar is a mean. The usual maximum would draw an hour of speech as one solid block. */
function drawBars([loudness = []]: (Float32Array | number[])[], context: CanvasRenderingContext2D): void {
  const { width, height } = context.canvas;
  const [thickness, step] = [Math.round(BAR_PIXELS * devicePixelRatio), BAR_STEP_PIXELS * devicePixelRatio];
  const count = Math.round(width / step);
  for (let bar = 0; bar < count; bar++) {
    const from = Math.floor((bar / count) * loudness.length);
    const to = Math.max(from + 1, Math.floor(((bar + 1) / count) * loudness.length));
    let total = 0;
    for (let index = from; index < to; index++) total += loudness[index]!;
    // Whole pixels spare the canvas any smoothing, which is most of the cost of a zoom.
    const half = Math.max(1, Math.round(((total / (to - from)) * height) / 2));
    context.fillRect(Math.round(bar * step), Math.round(height / 2) - half, thickness, 2 * half);
  }
}

/** Draws in black or white; the regions above it lend the colours. It fills in while the server decodes. */
export function Waveform({ editor, width }: EditorProps & { width: number }): JSX.Element {
  const { episode, result, view } = editor;
  const container = useRef<HTMLDivElement>(null);
  const [peaks, setPeaks] = useState<Peaks>();
  const [error, setError] = useState<ApiError>();

  useEffect(() => {
    // A server that is away may come back.
    if (peaks?.complete || (error && error.code !== 'offline')) return;
    const show = (latest: Peaks): void => {
      setPeaks(latest);
      setError(undefined);
    };
    const timer = setTimeout(() => api.peaks(episode.id).then(show, setError), peaks || error ? POLL_MS : 0);
    return () => clearTimeout(timer);
  }, [peaks, error]);

  const loudness = useMemo(() => peaks && toLoudness(peaks, result.duration), [peaks]);
  useEffect(() => {
    if (!loudness) return;
    const ink = (): string => (darkScheme.matches ? '#fff' : '#000');
    const surfer = WaveSurfer.create({
      container: container.current!,
      peaks: [loudness],
      duration: result.duration,
      height: 'auto',
      waveColor: ink(),
      renderFunction: drawBars,
      minPxPerSec: width / view.peek().length,
      cursorWidth: 0,
      interact: false,
      autoScroll: false,
      hideScrollbar: true,
    });
    darkScheme.onchange = () => surfer.setOptions({ waveColor: ink() });
    const showView = (): void => {
      const scale = width / view.value.length;
      if (!surfer.getDecodedData()) return;
      if (scale !== surfer.options.minPxPerSec) surfer.zoom(scale);
      surfer.setScroll(view.value.start * scale);
    };
    surfer.on('ready', showView);
    const stop = effect(showView);
    return () => {
      stop();
      surfer.destroy();
    };
  }, [loudness, width]);

  return (
    <div class="waveform" aria-busy={!peaks?.complete}>
      <div ref={container} />
      {error && <p role="alert">{error.message}</p>}
    </div>
  );
}
