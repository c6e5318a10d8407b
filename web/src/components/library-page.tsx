import { AudioLines, Check, FileText, LoaderCircle, Upload } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../src/core/errors.ts';
import type { Episode, Library } from '../../../src/server/schemas.ts';
import { api } from '../api.ts';
import { Banner, TopBar } from './controls.tsx';

const STATUSES = { new: 'New', generated: 'To review', reviewed: 'Reviewed' };

/** One file, or a recording with its transcript, which is always the smaller of the two. */
async function upload(files: File[]): Promise<void> {
  const [file, transcript, ...rest] = files.toSorted((a, b) => b.size - a.size);
  if (rest.length > 0 || /^(audio|video)\//.test(transcript?.type ?? '')) {
    throw new Error('Drop one episode at a time: its audio, its transcript, or both.');
  }
  const form = new FormData();
  form.append('file', file!);
  if (transcript) form.append('transcript', transcript);
  location.assign(`?episode=${(await api.upload(form)).id}`);
}

function folderOf({ chapterFile }: Episode): string | undefined {
  return chapterFile.split(/[\\/]/).at(-2);
}

function EpisodeLink({ episode, showFolder }: { episode: Episode; showFolder: boolean }): JSX.Element {
  return (
    <li>
      <a href={`?episode=${episode.id}`} title={episode.chapterFile}>
        {episode.hasAudio ? <AudioLines /> : <FileText />}
        <span class="name" dir="auto">
          {episode.name}
        </span>
        {showFolder && <span class="footnote">{folderOf(episode)}</span>}
        <span class={`badge ${episode.status}`}>
          {episode.status === 'reviewed' && <Check />}
          {STATUSES[episode.status]}
        </span>
      </a>
    </li>
  );
}

/** The episodes that the server was given, and a place to drop another. */
export function LibraryPage(): JSX.Element {
  const [library, setLibrary] = useState<Library>();
  const [error, setError] = useState<string>();
  const [drop, setDrop] = useState<'idle' | 'over' | 'copying'>('idle');
  const fail = (cause: unknown): void => setError(messageOf(cause));

  function receive(files?: FileList | null): void {
    setError(undefined);
    setDrop(files?.length ? 'copying' : 'idle');
    if (!files?.length) return;
    upload([...files])
      .catch(fail)
      .finally(() => setDrop('idle'));
  }

  useEffect(() => {
    api.library().then(setLibrary, fail);
    document.ondragleave = () => setDrop('idle');
    document.ondragover = (event) => {
      event.preventDefault();
      setDrop('over');
    };
    document.ondrop = (event) => {
      event.preventDefault();
      receive(event.dataTransfer?.files);
    };
  }, []);

  const episodes = library?.episodes ?? [];
  // Two shows often name their episodes alike, as by date.
  const showFolders = new Set(episodes.map(folderOf)).size > 1;
  return (
    <>
      <TopBar />
      <main class="page">
        {error && <Banner tone="error" text={error} />}
        {library && (
          <>
            <h1>{episodes.length > 0 ? 'Episodes' : 'Give your episode chapters'}</h1>
            {episodes.length === 0 && (
              <p class="lead">Segue finds the topics and titles them. You check them, then publish.</p>
            )}
            <label class={`drop-zone ${drop} ${episodes.length > 0 ? 'compact' : ''}`}>
              <span class="emblem">{drop === 'copying' ? <LoaderCircle class="spin" /> : <Upload />}</span>
              <span>
                <strong>{drop === 'copying' ? 'Copying…' : 'Drop an episode here, or choose a file'}</strong>
                Audio, a transcript, or both together
              </span>
              <input
                class="unseen"
                type="file"
                multiple
                onChange={(event) => receive(event.currentTarget.files)}
              />
            </label>
            {episodes.length > 0 && (
              <ul class="card episodes">
                {episodes.map((episode) => (
                  <EpisodeLink key={episode.id} episode={episode} showFolder={showFolders} />
                ))}
              </ul>
            )}
            <p class="footnote">
              Dropped files and their chapters are kept in <code>{library.inbox}</code>
            </p>
          </>
        )}
      </main>
    </>
  );
}
