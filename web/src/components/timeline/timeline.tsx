import { useSignal, useSignalEffect } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { formatClock } from '../../../../src/core/time.ts';
import { panned, percent, shows, ticks, timeAt } from '../../editing/view.ts';
import { addChapter, zoom } from '../../session/actions.ts';
import type { EditorProps } from '../controls.tsx';
import { Regions } from './regions.tsx';
import { ScoreLane } from './score-lane.tsx';
import { Waveform } from './waveform.tsx';

const TICK_PIXELS = 110;
/** A press that moves less than this is a click. */
const CLICK_PIXELS = 4;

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
      onInput={(event) => {
        view.value = { start: event.currentTarget.valueAsNumber, length };
      }}
    />
  );
}

/** The lanes share one scale, `editor.view`. A click seeks, a drag pans and the wheel zooms. */
export function Timeline({ editor }: EditorProps): JSX.Element {
  const { view, player, result } = editor;
  const lanes = useRef<HTMLDivElement>(null);
  const width = useSignal(0);
  const press = useRef<{ x: number; moved: boolean } | undefined>(undefined);
  const pointed = (event: MouseEvent): number =>
    timeAt(view.value, (event.clientX - lanes.current!.getBoundingClientRect().left) / width.value);
  const pan = (pixels: number): void => {
    view.value = panned(view.value, (pixels / width.value) * view.value.length, result.duration);
  };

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
      {/* biome-ignore lint/a11y/noStaticElementInteractions: each gesture has a key of its own */}
      <div
        ref={lanes}
        class={`lanes ${player.hasAudio ? '' : 'silent'}`}
        onWheel={(event) => {
          event.preventDefault();
          const { deltaX, deltaY, shiftKey, ctrlKey } = event;
          if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) pan(deltaX || deltaY);
          else zoom(editor, Math.exp(-deltaY * (ctrlKey ? 0.01 : 0.003)), pointed(event));
        }}
        onPointerDown={(event) => {
          if (event.button !== 0 || (event.target as Element).closest('.handle, button')) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          press.current = { x: event.clientX, moved: false };
        }}
        onPointerMove={({ clientX, buttons }) => {
          const last = press.current;
          if (!last || !buttons || (!last.moved && Math.abs(clientX - last.x) < CLICK_PIXELS)) return;
          pan(last.x - clientX);
          press.current = { x: clientX, moved: true };
        }}
        onPointerUp={(event) => {
          if (press.current?.moved === false) player.seek(pointed(event));
          press.current = undefined;
        }}
        onDblClick={(event) => {
          if (event.target === event.currentTarget) addChapter(editor, editor.snap(pointed(event)));
        }}
      >
        <Ruler editor={editor} width={width.value} />
        {player.hasAudio && width.value > 0 && <Waveform editor={editor} width={width.value} />}
        <Regions editor={editor} width={width.value} pointed={pointed} />
        <ScoreLane editor={editor} width={width.value} />
        <Playhead editor={editor} />
      </div>
      <Scrollbar editor={editor} />
    </div>
  );
}
