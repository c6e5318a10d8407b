import { type Signal, signal } from '@preact/signals';
import { addChapter, moveChapter } from '../../actions/boundaries.ts';
import { goTo, zoom } from '../../actions/moving.ts';
import type { Entry } from '../../editing/draft.ts';
import { canMove } from '../../editing/edits.ts';
import { nearestIndex } from '../../editing/times.ts';
import { panned, timeAt } from '../../editing/view.ts';
import type { Editor } from '../../session/editor.ts';

/** A press that moves less than this many pixels is a click. A finger wanders further than a mouse. */
const SLOP = { mouse: 4, touch: 12 };

/** What the pointers on the timeline are doing. A `press` becomes a click, a `pan` or a `drag`. */
type Gesture = { kind: 'press' | 'pan' | 'drag'; x: number; handle?: Entry } | { kind: 'pinch' };

/** A click seeks, a drag pans or moves a boundary, and the wheel or a pinch zooms. */
export class Gestures {
  /** Where the boundary being dragged would go. The drag is one edit, made on release. */
  readonly dragged = signal<{ id: number; start: number } | undefined>(undefined);
  readonly #editor: Editor;
  readonly #width: Signal<number>;
  readonly #pointers = new Map<number, number>();
  #gesture?: Gesture;
  /** Mouse clicks in a row that landed on nothing but the timeline. */
  #clicks = 0;

  constructor(editor: Editor, width: Signal<number>) {
    this.#editor = editor;
    this.#width = width;
  }

  onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    const { deltaX, deltaY, shiftKey, ctrlKey } = event;
    if (this.dragged.value) return;
    if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) this.#pan(deltaX || deltaY);
    else zoom(this.#editor, Math.exp(-deltaY * (ctrlKey ? 0.01 : 0.003)), this.#timeAt(event));
  };

  onPointerDown = (event: PointerEvent): void => {
    if (event.button !== 0) return;
    if (event.isPrimary) this.#pointers.clear();
    this.#pointers.set(event.pointerId, event.clientX);
    const control = (event.target as Element).closest<HTMLElement>('.handle, button');
    const handle = this.#editor.draft.value.entries.find(({ id }) => String(id) === control?.dataset.id);
    if (control) this.#clicks = 0;
    this.#end();
    if (this.#pointers.size > 1) this.#gesture = { kind: 'pinch' };
    else if (control && !handle) return;
    else this.#gesture = { kind: 'press', x: event.clientX, handle };
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
  };

  onPointerMove = (event: PointerEvent): void => {
    const [gesture, last] = [this.#gesture, this.#pointers.get(event.pointerId)];
    if (!gesture || last === undefined) return;
    this.#pointers.set(event.pointerId, event.clientX);
    if (gesture.kind === 'press') this.#begin(gesture, event);
    if (gesture.kind === 'pinch') this.#pinch(event, last);
    else if (gesture.kind === 'pan') this.#pan(last - event.clientX);
    else if (gesture.kind === 'drag') this.#drag(gesture.handle!, event.clientX - gesture.x, event.altKey);
  };

  onPointerUp = (event: PointerEvent): void => {
    const [gesture, dragged, editor] = [this.#gesture, this.dragged.value, this.#editor];
    this.onPointerCancel(event);
    if (gesture?.kind === 'drag' && dragged && dragged.start !== gesture.handle!.start) {
      moveChapter(editor, dragged.id, dragged.start);
    }
    if (gesture?.kind !== 'press') return;
    if (gesture.handle) goTo(editor, gesture.handle);
    else editor.player.seek(this.#timeAt(event));
    if (!gesture.handle) this.#clicks = event.pointerType === 'touch' ? 0 : this.#clicks + 1;
  };

  onPointerCancel = ({ pointerId }: PointerEvent): void => {
    this.#pointers.delete(pointerId);
    this.#end();
  };

  onDblClick = (event: MouseEvent): void => {
    if (this.#clicks >= 2) addChapter(this.#editor, this.#editor.snap(this.#timeAt(event)));
  };

  #begin(gesture: Extract<Gesture, { x: number }>, { clientX, pointerType }: PointerEvent): void {
    const isTouch = pointerType === 'touch';
    if (Math.abs(clientX - gesture.x) < (isTouch ? SLOP.touch : SLOP.mouse)) return;
    // A finger lands on handles by chance, so it moves only the one that it has selected first.
    const grips = gesture.handle && (!isTouch || gesture.handle.id === this.#editor.selected.value.id);
    gesture.kind = grips ? 'drag' : 'pan';
    if (grips) this.#editor.drag.value = () => this.#end();
  }

  #end(): void {
    this.#gesture = this.dragged.value = this.#editor.drag.value = undefined;
  }

  #timeAt({ currentTarget, clientX }: MouseEvent, x = clientX): number {
    const { left } = (currentTarget as Element).getBoundingClientRect();
    return timeAt(this.#editor.view.value, (x - left) / this.#width.value);
  }

  #seconds(pixels: number): number {
    return (pixels / this.#width.value) * this.#editor.view.value.length;
  }

  #pan(pixels: number): void {
    const { view, result } = this.#editor;
    view.value = panned(view.value, this.#seconds(pixels), result.duration);
  }

  /** Keeps the time under the finger that is still, and carries the other with its finger. */
  #pinch(event: PointerEvent, last: number): void {
    const [, other = last] = [...this.#pointers].find(([id]) => id !== event.pointerId) ?? [];
    const spread = (x: number): number => Math.max(Math.abs(x - other), 2 * SLOP.touch);
    zoom(this.#editor, spread(event.clientX) / spread(last), this.#timeAt(event, other));
  }

  #drag(handle: Entry, pixels: number, free: boolean): void {
    const { draft, result } = this.#editor;
    const { id } = handle;
    const time = handle.start + this.#seconds(pixels);
    // Past a neighbour, the start stays on the last sentence that it can reach.
    const stops = [handle, ...result.sentences.filter(({ start }) => canMove(draft.value, id, start))];
    stops.sort((a, b) => a.start - b.start);
    const { start } =
      free && canMove(draft.value, id, time) ? { start: time } : stops[nearestIndex(stops, time)]!;
    if (start !== this.dragged.value?.start) this.dragged.value = { id, start };
  }
}
