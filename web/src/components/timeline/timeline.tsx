import { useSignal, useSignalEffect } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { formatClock } from '../../../../src/core/time.ts';
import { panned, percent, shows, ticks } from '../../editing/view.ts';
import type { EditorProps } from '../controls.tsx';
import { Gestures } from './gestures.ts';
import { Regions } from './regions.tsx';
import { ScoreLane } from './score-lane.tsx';
import { Waveform } from './waveform.tsx';

const TICK_PIXELS = 110;

function Ruler({ editor, width }: EditorProps & { width: number }): JSX.Element {
  const view = editor.view.value;
  const fits = (time: number): boolean => (1 - percent(view, time) / 100) * width > TICK_PIXELS / 2;
  return (
    <div class="ruler clock" aria-hidden="true">
      {ticks(view, width / TICK_PIXELS + 1)
        .filter(fits)
        .map((time) => (
          <span key={time} style={{ left: `${percent(view, time)}%` }}>
            {formatClock(time)}
          </span>
        ))}
    </div>
  );
}

/** A tick for each sentence that the search found. One path draws thousands as quickly as one. */
function Matches({ editor, width }: EditorProps & { width: number }): JSX.Element {
  const view = editor.view.value;
  const starts = editor.matches.value.sentences.map((index) => editor.result.sentences[index]!.start);
  const places = starts
    .filter((start) => shows(view, start))
    .map((start) => Math.round((percent(view, start) * width) / 100));
  return (
    <svg class="matches" aria-hidden="true">
      <path d={[...new Set(places)].map((x) => `M${x} 2v12`).join('')} />
    </svg>
  );
}

function Playhead({ editor: { view, player } }: EditorProps): JSX.Element {
  return <div class="playhead" style={{ translate: `${percent(view.value, player.time.value)}%` }} />;
}

function Scrollbar({ editor: { view, result } }: EditorProps): JSX.Element {
  const { start, length } = view.value;
  return (
    <input
      type="range"
      class="scrollbar"
      aria-label="Scroll the timeline"
      aria-valuetext={formatClock(start)}
      disabled={length >= result.duration}
      style={{ '--share': length / result.duration }}
      max={result.duration - length}
      step="any"
      value={start}
      onPointerUp={({ currentTarget }) => currentTarget.blur()}
      onInput={(event) => {
        view.value = { start: event.currentTarget.valueAsNumber, length };
      }}
    />
  );
}

/** The lanes share one scale, `editor.view`. */
export function Timeline({ editor }: EditorProps): JSX.Element {
  const { view, player, result } = editor;
  const lanes = useRef<HTMLDivElement>(null);
  const width = useSignal(0);
  const gestures = useMemo(() => new Gestures(editor, width), []);
  const { dragged, ...handlers } = gestures;

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      width.value = entry!.contentRect.width;
    });
    observer.observe(lanes.current!);
    return () => observer.disconnect();
  }, []);

  const lastTime = useRef(0);
  useSignalEffect(() => {
    const [before, time, shown] = [lastTime.current, player.time.value, view.peek()];
    lastTime.current = time;
    // Someone who scrolls away while it plays is left there; a jump always comes into view.
    const jumped = Math.abs(time - before) > 1 || !player.playing.peek();
    if (shows(shown, time) || !(jumped || shows(shown, before))) return;
    view.value = panned({ ...shown, start: time }, -shown.length * (jumped ? 0.4 : 0.05), result.duration);
  });

  return (
    <div class="timeline">
      <div ref={lanes} class={`lanes ${player.hasAudio ? '' : 'silent'}`} {...handlers}>
        <Ruler editor={editor} width={width.value} />
        {player.hasAudio && width.value > 0 && <Waveform editor={editor} width={width.value} />}
        <Regions editor={editor} width={width.value} dragged={dragged.value} />
        <ScoreLane editor={editor} width={width.value} />
        <Matches editor={editor} width={width.value} />
        <Playhead editor={editor} />
      </div>
      <Scrollbar editor={editor} />
    </div>
  );
}
