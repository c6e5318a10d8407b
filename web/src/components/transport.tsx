import { useComputed } from '@preact/signals';
import {
  Check,
  CheckCheck,
  CircleHelp,
  Ear,
  LoaderCircle,
  Pause,
  Play,
  Plus,
  X,
  ZoomIn,
  ZoomOut,
} from 'lucide-preact';
import type { JSX } from 'preact';
import { formatClock } from '../../../src/core/time.ts';
import { addAtPlayhead } from '../actions/boundaries.ts';
import { checkNext, keep, remove, stopChecking } from '../actions/checking.ts';
import { checkNextTitle } from '../actions/describing.ts';
import { zoom } from '../actions/moving.ts';
import { isDoubtful } from '../editing/draft.ts';
import { unchecked } from '../editing/proposals.ts';
import { CLOSEST } from '../editing/view.ts';
import { type EditorProps, IconButton } from './controls.tsx';

function Playing({ editor }: EditorProps): JSX.Element {
  const { player, result } = editor;
  const clock = useComputed(() => editor.clock(player.time.value));
  return (
    <div class="group">
      {player.hasAudio && (
        <IconButton
          class={`play ${player.waiting.value ? 'waiting' : ''}`}
          icon={player.waiting.value ? LoaderCircle : player.playing.value ? Pause : Play}
          label={player.playing.value ? 'Pause' : 'Play'}
          keys="Space"
          data-repeats
          onClick={() => player.toggle()}
        />
      )}
      <p class="position clock">
        <b>{clock}</b> <span class="wide-only">/ {formatClock(result.duration)}</span>
      </p>
      {player.hasAudio ? (
        <button
          type="button"
          class="button quiet clock"
          title="Playback speed"
          data-repeats
          onClick={() => player.changeRate()}
        >
          {player.rate.value}×
        </button>
      ) : (
        <span class="badge wide-only">No audio</span>
      )}
    </div>
  );
}

/** Walks through the boundaries that nobody has confirmed, then the titles that Segue is unsure of. */
function Checking({ editor }: EditorProps): JSX.Element {
  const draft = editor.draft.value;
  const left = unchecked(draft).length;
  const doubtful = draft.entries.filter(isDoubtful).length;
  if (editor.checking.value) {
    return (
      <div class="group checking">
        <span class="left clock">
          <b>{formatClock(editor.selected.value.start)}</b> <span class="wide-only">{left} to check</span>
        </span>
        <button type="button" class="button tinted" onClick={() => keep(editor)}>
          <Check /> Keep <kbd>Y</kbd>
        </button>
        <button type="button" class="button" onClick={() => remove(editor)}>
          Remove <kbd>Del</kbd>
        </button>
        <button type="button" class="button" onClick={() => checkNext(editor)}>
          Next <kbd>N</kbd>
        </button>
        <IconButton icon={X} label="Stop checking" keys="Esc" onClick={() => stopChecking(editor)} />
      </div>
    );
  }
  return (
    <div class="group checking">
      {left > 0 && (
        <button type="button" class="button tinted" onClick={() => checkNext(editor)}>
          <Ear /> Check {left} {left === 1 ? 'boundary' : 'boundaries'} <kbd>N</kbd>
        </button>
      )}
      {left === 0 && draft.entries.length > 1 && (
        <p class="group all-checked">
          <CheckCheck /> Every boundary is checked
        </p>
      )}
      {doubtful > 0 && (
        <button type="button" class="button tinted doubtful" onClick={() => checkNextTitle(editor)}>
          <CircleHelp /> Check {doubtful} {doubtful === 1 ? 'title' : 'titles'}
        </button>
      )}
    </div>
  );
}

function Zooming({ editor }: EditorProps): JSX.Element {
  const length = useComputed(() => editor.view.value.length).value;
  return (
    <div class="group zooming">
      <button
        type="button"
        class="button quiet"
        aria-label="Add chapter"
        title="Add a chapter at the playhead (A)"
        onClick={() => addAtPlayhead(editor)}
      >
        <Plus /> <span class="wide-only">Add chapter</span>
      </button>
      <IconButton
        icon={ZoomOut}
        label="Zoom out"
        keys="-"
        data-repeats
        disabled={length >= editor.result.duration}
        onClick={() => zoom(editor, 0.5)}
      />
      <IconButton
        icon={ZoomIn}
        label="Zoom in"
        keys="+"
        data-repeats
        disabled={length <= CLOSEST}
        onClick={() => zoom(editor, 2)}
      />
    </div>
  );
}

export function Transport({ editor }: EditorProps): JSX.Element {
  return (
    <div class="transport">
      <Playing editor={editor} />
      <Checking editor={editor} />
      <Zooming editor={editor} />
    </div>
  );
}
