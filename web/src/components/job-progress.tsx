import { Check, LoaderCircle } from 'lucide-preact';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { Job } from '../../../src/server/schemas.ts';
import { api } from '../api.ts';
import { advance, type Headway, STAGES } from '../editing/progress.ts';

const LABELS: Record<string, string> = {
  listen: 'Listening for pauses',
  transcribe: 'Transcribing',
  embed: 'Finding the topics',
  title: 'Writing titles',
};
/** The other stages appear only once they happen. */
const ALWAYS = ['embed', 'title'];

export function JobProgress({ job }: { job: Job }): JSX.Element {
  const kept = useRef<Headway>({ stages: [] });
  kept.current = advance(kept.current, job.progress);
  const { stages, download } = kept.current;
  const current = stages.at(-1);
  const opening = job.state === 'queued' ? 'Waiting to start' : 'Opening the file';
  const isPast = (stage: string): boolean => STAGES.indexOf(stage) < STAGES.indexOf(current ?? '');

  return (
    <section class="card message progress">
      <h2>Finding the chapters</h2>
      <p>It all happens on this computer.</p>
      <p class="unseen" role="status">
        {current ? LABELS[current] : opening}
      </p>
      <ol>
        <li class={current ? 'done' : 'active'}>
          {current ? <Check /> : <LoaderCircle class="spin" />}
          {opening}
        </li>
        {STAGES.filter((stage) => ALWAYS.includes(stage) || stages.includes(stage)).map((stage) =>
          stage === current ? (
            <li key={stage} class="active" aria-current="step">
              <LoaderCircle class="spin" />
              {LABELS[stage]}
              <span class="clock">{Math.floor(100 * job.fraction)}%</span>
              <progress aria-label="The whole episode" value={job.fraction} />
            </li>
          ) : (
            <li key={stage} class={isPast(stage) ? 'done' : ''}>
              {isPast(stage) ? <Check /> : <span class="pending" />}
              {LABELS[stage]}
            </li>
          ),
        )}
        {download?.active && (
          <li class="active">
            <LoaderCircle class="spin" />
            Downloading a model, just this once
            <span class="clock">{Math.round((download.earlier + download.file) / 1e6)} MB</span>
          </li>
        )}
      </ol>
      <button type="button" class="button" onClick={() => api.cancel(job)}>
        Cancel
      </button>
    </section>
  );
}
