import { useComputed } from '@preact/signals';
import { Check, CheckCheck, Ear, LoaderCircle, Pause, Play, Plus, ZoomIn, ZoomOut } from 'lucide-preact';
import type { JSX } from 'preact';
import { formatClock } from '../../../src/core/time.ts';
import { unchecked } from '../editing/proposals.ts';
import { CLOSEST } from '../editing/view.ts';
import { addAtPlayhead, checkNext, confirmAndContinue, deleteChapter, zoom } from '../session/actions.ts';
import { type EditorProps, IconButton } from './controls.tsx';

function Playing({ editor: { player, result } }: EditorProps): JSX.Element {
  const clock = useComputed(() => formatClock(player.time.value, { hours: result.duration >= 3600 }));
  return (
    <div class="group">
      {player.hasAudio && (
        <IconButton
          class={`play ${player.waiting.value ? 'waiting' : ''}`}
          icon={player.waiting.value ? LoaderCircle : player.playing.value ? Pause : Play}
          label={player.playing.value ? 'Pause' : 'Play'}
          keys="Space"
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

/** Walks through the boundaries that nobody has confirmed. */
function Checking({ editor }: EditorProps): JSX.Element | null {
  const left = unchecked(editor.draft.value).length;
  const { id, checked } = editor.selected.value;
  if (editor.draft.value.entries.length === 1) return null;
  if (left === 0) {
    return (
      <p class="group checking all-checked">
        <CheckCheck /> Every boundary is checked
      </p>
    );
  }
  if (id !== editor.checkingId.value || checked) {
    return (
      <div class="group checking">
        <button type="button" class="button tinted" onClick={() => checkNext(editor)}>
          <Ear /> Check {left} {left === 1 ? 'boundary' : 'boundaries'} <kbd>N</kbd>
        </button>
      </div>
    );
  }
  return (
    <div class="group checking">
      <span class="question">{left} to check</span>
      <button type="button" class="button tinted" onClick={() => confirmAndContinue(editor)}>
        <Check /> Keep <kbd>Y</kbd>
      </button>
      <button type="button" class="button" onClick={() => deleteChapter(editor)}>
        Remove <kbd>Del</kbd>
      </button>
      <button type="button" class="button" onClick={() => checkNext(editor)}>
        Next <kbd>N</kbd>
      </button>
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
        disabled={length >= editor.result.duration}
        onClick={() => zoom(editor, 0.5)}
      />
      <IconButton
        icon={ZoomIn}
        label="Zoom in"
        keys="+"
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
