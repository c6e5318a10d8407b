import { Check, Copy, Download } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../../src/core/errors.ts';
import type { Converted, Format } from '../../../../src/server/schemas.ts';
import { api } from '../../api.ts';
import { toReview } from '../../editing/draft.ts';
import { COMMAND } from '../../session/shortcuts.ts';
import { Banner, type EditorProps, Warnings } from '../controls.tsx';

const FAVOURITES = { youtube: 'YouTube', text: 'Show notes', json: 'Podcast feed' };

interface Output extends Partial<Converted> {
  /** The format and the chapters that it was made for. */
  key?: string;
  error?: string;
  copied?: boolean;
}

function download(text: string, name: string, type: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
}

/** The chapters as text in any format, to copy or download. */
export function Export({ editor, waiting }: EditorProps & { waiting: boolean }): JSX.Element {
  const [formats, setFormats] = useState<Format[]>([]);
  const [name, setName] = useState('youtube');
  const [output, setOutput] = useState<Output>({});
  const preview = useRef<HTMLTextAreaElement>(null);
  const { episode, saver, draft } = editor;
  const review = saver.state.value === 'saved' ? undefined : toReview(draft.value);
  const key = JSON.stringify([name, saver.revision, review]);

  useEffect(() => {
    let wanted = true;
    Promise.all([
      api.export(episode.id, name, review),
      formats.length || api.formats().then(setFormats),
    ]).then(
      ([converted]) => wanted && setOutput({ ...converted, key }),
      (error) => wanted && setOutput({ error: messageOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [key]);

  const { text = '', warnings, error, copied } = output;
  const format = formats.find((candidate) => candidate.name === name);
  const ready = output.key === key && !waiting;
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setOutput((now) => ({ ...now, copied: now.text === text }));
    } catch {
      // Browsers keep the clipboard from a page that came over plain HTTP from another machine.
      preview.current?.select();
      setOutput((now) => ({ ...now, error: `The browser won't let this page copy; press ${COMMAND}+C.` }));
    }
  }

  return (
    <section class="form export">
      <div class="choices">
        <div class="segments">
          {Object.entries(FAVOURITES).map(([favourite, label]) => (
            <button
              key={label}
              type="button"
              aria-pressed={name === favourite}
              onClick={() => setName(favourite)}
            >
              {label}
            </button>
          ))}
        </div>
        <select
          class="field"
          aria-label="Format"
          value={name}
          onChange={(event) => setName(event.currentTarget.value)}
        >
          {formats.map((choice) => (
            <option key={choice.name} value={choice.name}>
              {choice.description}
            </option>
          ))}
        </select>
      </div>
      <textarea ref={preview} readOnly autofocus aria-label="Preview" wrap="off" value={text} />
      <div class="buttons">
        <button
          type="button"
          class="button"
          disabled={!ready}
          onClick={() => download(text, `${episode.name}.chapters${format!.extension}`, format!.mediaType)}
        >
          <Download /> Download
        </button>
        <button type="button" class="button primary copy" disabled={!ready} onClick={copy}>
          {ready && copied ? <Check /> : <Copy />}{' '}
          <span aria-live="polite">{ready && copied ? 'Copied' : 'Copy'}</span>
        </button>
      </div>
      {format?.name === 'json' && (
        <p class="footnote">
          Upload this file with the episode. Give its address to your podcast host, or put it in the episode's
          feed item: <code>{`<podcast:chapters url="…" type="${format.mediaType}"/>`}</code>
        </p>
      )}
      {waiting && (
        <Banner tone="warning" text="Segue is still writing some of the titles. Wait, or type them." />
      )}
      {error && <Banner tone="error" text={error} />}
      <Warnings warnings={warnings} />
    </section>
  );
}
