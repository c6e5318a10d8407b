import { Check, LoaderCircle } from 'lucide-preact';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { formatClock } from '../../../src/core/time.ts';
import type { Job } from '../../../src/server/schemas.ts';
import { api } from '../api.ts';

/** In order. Those that aren't `always` there appear only once they happen. */
const STEPS = [
  { stage: 'download', label: 'Downloading a model, just this once', always: false },
  { stage: 'listen', label: 'Listening for pauses', always: false },
  { stage: 'transcribe', label: 'Transcribing', always: false },
  { stage: 'embed', label: 'Finding the topics', always: true },
  { stage: 'title', label: 'Writing titles', always: true },
];

function amount({ stage, done, total }: NonNullable<Job['progress']>): string {
  if (total) return `${Math.min(100, Math.floor((100 * done) / total))}%`;
  if (stage === 'download') return `${Math.round(done / 1e6)} MB`;
  return stage === 'listen' || stage === 'transcribe' ? formatClock(done) : '';
}

export function JobProgress({ job }: { job: Job }): JSX.Element {
  const { progress, state } = job;
  const seen = useRef(new Set<string>()).current;
  if (progress) seen.add(progress.stage);
  if (progress?.stage === 'title') seen.add('embed');
  const steps = STEPS.filter(({ stage, always }) => always || seen.has(stage));
  const current = steps.find(({ stage }) => stage === progress?.stage);
  const opening = state === 'queued' ? 'Waiting to start' : 'Opening the file';

  return (
    <section class="card message progress">
      <h2>Finding the chapters</h2>
      <p>It all happens on this computer.</p>
      <p class="unseen" role="status">
        {current?.label ?? opening}
      </p>
      <ol>
        <li class={progress ? 'done' : 'active'}>
          {progress ? <Check /> : <LoaderCircle class="spin" />}
          {opening}
        </li>
        {steps.map((step) =>
          step === current && progress ? (
            <li key={step.stage} class="active" aria-current="step">
              <LoaderCircle class="spin" />
              {step.label}
              <span class="clock">{amount(progress)}</span>
              {progress.total ? (
                <progress aria-label={step.label} value={progress.done} max={progress.total} />
              ) : null}
            </li>
          ) : (
            <li key={step.stage} class={seen.has(step.stage) ? 'done' : ''}>
              {seen.has(step.stage) ? <Check /> : <span class="pending" />}
              {step.label}
            </li>
          ),
        )}
      </ol>
      <button type="button" class="button" onClick={() => api.cancel(job)}>
        Cancel
      </button>
    </section>
  );
}
