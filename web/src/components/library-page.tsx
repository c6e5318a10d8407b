import { LoaderCircle, Upload } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../src/core/errors.ts';
import type { Library } from '../../../src/server/editor/schemas.ts';
import { api } from '../api.ts';
import { Banner, TopBar } from './controls.tsx';
import { EpisodeList } from './episode-list.tsx';

const POLL_MS = 3000;
/** The likeliest transcript first. */
const TEXTS = [/\.vtt$/i, /\.srt$/i, /\.json$/i, /\.txt$/i];

/** Sorts a drop into an episode and its companions. Covers and the like are left out. */
function toForm(files: File[]): FormData {
  const chapters = files.find(({ name }) => /\.chapters\.\w+$/i.test(name));
  const others = files.filter((file) => file !== chapters).sort((a, b) => b.size - a.size);
  const recordings = others.filter(({ type }) => /^(audio|video)\//.test(type));
  const texts = TEXTS.flatMap((pattern) => others.filter(({ name }) => pattern.test(name)));
  // A browser doesn't know every kind of recording, but one is larger than any text that comes with it.
  const largest = others.find(({ type }) => !/^image\/|\/pdf$/.test(type));
  const file = recordings[0] ?? (texts.includes(largest!) ? texts[0] : largest);
  if (recordings.length > 1)
    throw new Error('Drop one episode at a time, or give their folder to segue review.');
  if (!file) throw new Error(`${files[0]!.name} is no episode; drop audio, video or a timed transcript.`);
  const form = new FormData();
  const transcript = texts.includes(file) ? undefined : texts[0];
  for (const [part, value] of Object.entries({ file, transcript, chapters }))
    if (value) form.append(part, value);
  return form;
}

/** The library as it is now: it is read again every so often, and whenever the page comes back into view. */
function useLibrary(): { library?: Library; trouble?: string; refresh: () => void } {
  const [state, setState] = useState<{ library?: Library; trouble?: string }>({});
  const [round, setRound] = useState(0);
  const refresh = (): void => setRound((count) => count + 1);

  useEffect(() => {
    const began = performance.now();
    let timer: ReturnType<typeof setTimeout>;
    let wanted = true;
    api
      .library()
      .then(
        (library) => ({ library, trouble: undefined }),
        (cause) => ({ trouble: messageOf(cause) }),
      )
      .then((news) => {
        // An older answer may still list an episode that has just been removed.
        if (!wanted) return;
        setState((known) => ({ ...known, ...news }));
        // A large archive takes longer to look through, so it is asked less often.
        timer = setTimeout(
          () => document.hidden || refresh(),
          Math.max(POLL_MS, 10 * (performance.now() - began)),
        );
      });
    document.onvisibilitychange = () => document.hidden || refresh();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [round]);
  return { ...state, refresh };
}

/** The episodes to work through, and a place to drop another. */
export function LibraryPage(): JSX.Element {
  const { library, trouble, refresh } = useLibrary();
  const [error, setError] = useState<string>();
  const [drop, setDrop] = useState<'idle' | 'over' | 'copying'>('idle');
  const fail = (cause: unknown): void => setError(messageOf(cause));

  async function receive(files: File[], hasFolder = false): Promise<void> {
    setError(undefined);
    setDrop('copying');
    try {
      if (hasFolder)
        throw new Error("That is a folder; drop one episode's files, or give the folder to segue review.");
      if (files.length > 0) location.assign(`?episode=${(await api.upload(toForm(files))).id}`);
    } catch (cause) {
      fail(cause);
    }
    setDrop('idle');
  }

  useEffect(() => {
    document.ondragleave = () => setDrop('idle');
    document.ondragover = (event) => {
      event.preventDefault();
      setDrop('over');
    };
    document.ondrop = (event) => {
      event.preventDefault();
      const { files, items } = event.dataTransfer!;
      void receive(
        [...files],
        [...items].some((item) => item.webkitGetAsEntry()?.isDirectory),
      );
    };
  }, []);

  const episodes = library?.episodes ?? [];
  const reviewed = episodes.filter(({ status }) => status === 'reviewed').length;
  return (
    <>
      <TopBar />
      <main class="page">
        {trouble && <Banner tone="error" text={trouble} />}
        {library && (
          <>
            <h1>{episodes.length > 0 ? 'Episodes' : 'Give your episode chapters'}</h1>
            <p class="lead">
              {episodes.length > 0
                ? `${reviewed} of ${episodes.length} reviewed. The least certain come first.`
                : 'Segue finds the topics and titles them. You check them, then publish.'}
            </p>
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
                onChange={({ currentTarget }) => {
                  void receive([...currentTarget.files!]);
                  currentTarget.value = '';
                }}
              />
            </label>
            {error && <Banner tone="error" text={error} />}
            {episodes.length > 0 && (
              <EpisodeList episodes={episodes} onRemove={({ id }) => api.remove(id).then(refresh, fail)} />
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
