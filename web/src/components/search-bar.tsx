import { ChevronDown, ChevronUp, Scissors, Search } from 'lucide-preact';
import type { JSX } from 'preact';
import { addAtMatch, search, stepMatch } from '../actions/searching.ts';
import { COMMAND } from '../session/shortcuts.ts';
import { type EditorProps, IconButton } from './controls.tsx';

export function SearchBar({ editor }: EditorProps): JSX.Element {
  const { sentences } = editor.matches.value;
  const place = sentences.indexOf(editor.sentenceIndex.value) + 1;
  const none = sentences.length === 0;
  return (
    <search>
      <label class="field">
        <Search />
        <input
          id="search"
          aria-label="Search the transcript"
          placeholder="Search ( / )"
          autocomplete="off"
          enterKeyHint="search"
          maxLength={200}
          dir="auto"
          value={editor.query.value}
          onInput={(event) => search(editor, event.currentTarget.value)}
          onFocus={() => {
            // Playing would carry the playhead away from the match.
            editor.player.pause();
            editor.field.value = 'search';
          }}
          onBlur={() => {
            editor.field.value = undefined;
          }}
        />
        <output class="clock">
          {editor.query.value &&
            (none ? 'No match' : place ? `${place} of ${sentences.length}` : sentences.length)}
        </output>
      </label>
      <IconButton
        icon={ChevronUp}
        label="Previous match"
        keys="Shift+Enter"
        disabled={none}
        data-repeats
        onClick={() => stepMatch(editor, -1)}
      />
      <IconButton
        icon={ChevronDown}
        label="Next match"
        keys="Enter"
        disabled={none}
        data-repeats
        onClick={() => stepMatch(editor, 1)}
      />
      <IconButton
        icon={Scissors}
        label="Start a chapter at the match"
        keys={`${COMMAND}+Enter`}
        disabled={none}
        onClick={() => addAtMatch(editor)}
      />
    </search>
  );
}
