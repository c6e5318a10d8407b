import { Check, Copy, Download, FileAudio, LoaderCircle } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../src/core/errors.ts';
import type { Converted, Format, Problem } from '../../../src/server/schemas.ts';
import { type ApiError, api } from '../api.ts';
import { toChapters } from '../editing/draft.ts';
import { COMMAND } from '../session/shortcuts.ts';
import { Banner, Dialog, type EditorProps } from './controls.tsx';

const FAVOURITES = { youtube: 'YouTube', text: 'Show notes', json: 'Podcast feed' };

function Warnings({ warnings = [] }: { warnings?: Problem[] }): JSX.Element {
  return (
    <>
      {warnings.map(({ message }) => (
        <Banner key={message} tone="warning" text={message} />
      ))}
    </>
  );
}

/** The chapters as text in any format, to copy or download. */
function Export({ editor }: EditorProps): JSX.Element {
  const [formats, setFormats] = useState<Format[]>([]);
  const [name, setName] = useState('youtube');
  const [output, setOutput] = useState<
    Partial<Converted> & { name?: string; error?: string; copied?: boolean }
  >({});
  const preview = useRef<HTMLTextAreaElement>(null);
  const draft = editor.draft.value;
  const fail = (error: unknown): void => setOutput({ error: messageOf(error) });

  useEffect(() => void api.formats().then(setFormats, fail), []);
  useEffect(() => {
    let wanted = true;
    const chapters = toChapters(draft).map(({ checked: _checked, named: _named, ...chapter }) => chapter);
    api
      .convert({ chapters, duration: editor.result.duration }, name)
      .then((converted) => wanted && setOutput({ ...converted, name }), fail);
    return () => {
      wanted = false;
    };
  }, [name, draft]);

  const { text = '', warnings, error, copied } = output;
  const format = formats.find((candidate) => candidate.name === output.name);
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setOutput({ ...output, copied: true });
    } catch {
      // Browsers keep the clipboard from a page that came over plain HTTP from another machine.
      preview.current?.select();
      setOutput({ ...output, error: `The browser won't let this page copy; press ${COMMAND}+C.` });
    }
  }

  return (
    <section class="export">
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
      <textarea ref={preview} readOnly aria-label="Preview" wrap="off" value={text} />
      {format?.name === 'json' && (
        <p class="footnote">
          Upload this file with the episode. Give its address to your podcast host, or put it in the episode's
          feed item: <code>{`<podcast:chapters url="…" type="${format.mediaType}"/>`}</code>
        </p>
      )}
      {error && <Banner tone="error" text={error} />}
      <Warnings warnings={warnings} />
      <div class="buttons">
        <a
          class="button"
          download={`${editor.episode.name}.chapters${format?.extension}`}
          href={`data:${format?.mediaType};charset=utf-8,${encodeURIComponent(text)}`}
        >
          <Download /> Download
        </a>
        <button type="button" class="button primary" autofocus onClick={copy}>
          {copied ? <Check /> : <Copy />} <span aria-live="polite">{copied ? 'Copied' : 'Copy'}</span>
        </button>
      </div>
    </section>
  );
}

interface Outcome {
  busy?: boolean;
  /** Present once the file has the chapters. */
  warnings?: Problem[];
  error?: Pick<ApiError, 'code' | 'message'>;
}

function Embed({ editor: { episode, saver } }: EditorProps): JSX.Element {
  const [{ busy, warnings, error }, setOutcome] = useState<Outcome>({});

  async function embed(replace: boolean): Promise<void> {
    setOutcome({ busy: true });
    if (!(await saver.approve())) return setOutcome({ error: saver.error.value });
    setOutcome(await api.embed(episode.id, saver.revision, replace).catch((cause) => ({ error: cause })));
  }

  const occupied = error?.code === 'exists';
  return (
    <section class="embed">
      <div class="offer">
        <span class={`emblem ${warnings ? 'done' : ''}`}>{warnings ? <Check /> : <FileAudio />}</span>
        <p role="status">
          <strong>
            {warnings ? `${episode.fileName} has its chapters` : `Put the chapters in ${episode.fileName}`}
          </strong>
          {occupied ? error.message : 'Its sound and other tags stay as they are.'}
        </p>
        {!warnings && (
          <button type="button" class="button" disabled={busy} onClick={() => embed(occupied)}>
            {busy && <LoaderCircle class="spin" />}
            {occupied ? 'Replace them' : 'Embed'}
          </button>
        )}
        {warnings && episode.dropped && (
          <a class="button" href={api.mediaUrl(episode.id)} download>
            <Download /> Save a copy
          </a>
        )}
      </div>
      {error && !occupied && <Banner tone="error" text={error.message} />}
      <Warnings warnings={warnings} />
    </section>
  );
}

export function PublishDialog({ editor, onClose }: EditorProps & { onClose: () => void }): JSX.Element {
  return (
    <Dialog title="Publish" onClose={onClose}>
      <Export editor={editor} />
      {editor.episode.hasAudio && <Embed editor={editor} />}
    </Dialog>
  );
}
