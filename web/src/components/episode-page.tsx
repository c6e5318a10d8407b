import { CircleAlert, CircleStop } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../src/core/errors.ts';
import type { Episode } from '../../../src/server/editor/schemas.ts';
import type { Job } from '../../../src/server/schemas.ts';
import { api, follow } from '../api.ts';
import { Editor } from '../session/editor.ts';
import { TopBar } from './controls.tsx';
import { JobProgress } from './job-progress.tsx';
import { Workspace } from './workspace.tsx';

interface Stage {
  episode?: Episode;
  job?: Job;
  editor?: Editor;
  error?: string;
}

/** Takes an episode through its analysis to the editor, and shows each stage on the way. */
async function open(id: string, show: (stage: Stage) => void): Promise<void> {
  let episode: Episode | undefined;
  try {
    episode = await api.episode(id);
    document.title = `${episode.name} · Segue`;
    show({ episode });
    const job = await follow(await api.analyse(id), (latest) => show({ episode, job: latest }));
    if (job.state === 'cancelled') return show({ episode, job });
    const [result, stored] = await Promise.all([api.result(job), api.stored(id)]);
    if (result.untimed) {
      throw new Error(`${episode.fileName} has no times for chapters to start at; open its audio with it.`);
    }
    show({ editor: new Editor(episode, result, stored) });
  } catch (error) {
    show({ episode, error: messageOf(error) });
  }
}

export function EpisodePage({ id }: { id: string }): JSX.Element {
  const [{ episode, job, editor, error }, show] = useState<Stage>({});
  const opening = useRef<Promise<void>>(undefined);
  // A second attempt beside the first would make a second editor, which would save edits too.
  const attempt = (): void => {
    opening.current ??= open(id, show).finally(() => {
      opening.current = undefined;
    });
  };
  useEffect(attempt, []);
  if (editor) return <Workspace editor={editor} />;

  const stopped = error !== undefined || job?.state === 'cancelled';
  return (
    <>
      <TopBar name={episode?.name} />
      <main class="page">
        {job && !stopped && <JobProgress job={job} />}
        {stopped && (
          <section class="card message" role="alert">
            <span class={`emblem ${error ? 'error' : ''}`}>{error ? <CircleAlert /> : <CircleStop />}</span>
            <h2>{error ? "This episode didn't open" : 'Analysis cancelled'}</h2>
            <p>{error ?? 'Nothing was changed.'}</p>
            <div class="buttons">
              <a class="button" href="./">
                All episodes
              </a>
              <button type="button" class="button primary" onClick={attempt}>
                {error ? 'Try again' : 'Start again'}
              </button>
            </div>
          </section>
        )}
      </main>
    </>
  );
}
