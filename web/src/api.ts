import type {
  Embedded,
  Episode,
  Library,
  Peaks,
  Placed,
  Review,
  Stored,
} from '../../src/server/editor/schemas.ts';
import type { Converted, Format, Job, Problem, Result, Title } from '../../src/server/schemas.ts';

/** A failed request. `code` is the server's, or `offline` when it didn't answer. */
export class ApiError extends Error {
  readonly code: string;

  constructor({ code, message }: Problem) {
    super(message);
    this.code = code;
  }
}

const OFFLINE = {
  code: 'offline',
  message: "Segue isn't answering; check that segue review is still running.",
};

async function request<Answer>(method: string, path: string, body?: object): Promise<Answer> {
  const content =
    !body || body instanceof FormData
      ? { body }
      : { body: JSON.stringify(body), headers: { 'Content-Type': 'application/json' } };
  const offline = (): never => {
    throw new ApiError(OFFLINE);
  };
  const response = await fetch(`v1/${path}`, { method, cache: 'no-store', ...content }).catch(offline);
  const answer = await response.json().catch(offline);
  if (!response.ok) throw new ApiError(answer.error);
  return answer;
}

export const api = {
  formats: (): Promise<Format[]> => request('GET', 'formats'),
  library: (): Promise<Library> => request('GET', 'episodes'),
  upload: (form: FormData): Promise<Episode> => request('POST', 'episodes', form),
  episode: (id: string): Promise<Episode> => request('GET', `episodes/${encodeURIComponent(id)}`),
  remove: (id: string): Promise<Episode> => request('DELETE', `episodes/${id}`),
  analyse: (id: string): Promise<Job> => request('POST', `episodes/${id}/analysis`),
  cancel: (job: Job): Promise<Job> => request('DELETE', `jobs/${job.id}`),
  result: (job: Job): Promise<Result> => request('GET', `jobs/${job.id}/result`),
  stored: (id: string): Promise<Stored> => request('GET', `episodes/${id}/chapters`),
  save: (id: string, review: Review, revision: string): Promise<{ revision: string }> =>
    request('PUT', `episodes/${id}/chapters`, { ...review, revision }),
  restore: (id: string, text: string, revision?: string): Promise<{ revision: string }> =>
    request('PUT', `episodes/${id}/chapters/text`, { text, revision }),
  titles: (id: string, starts: number[], only: number[]): Promise<Title[]> =>
    request('POST', `episodes/${id}/titles`, { starts, only }),
  place: (id: string, outline: string): Promise<Placed> =>
    request('POST', `episodes/${id}/outline`, { outline }),
  export: (id: string, format: string, review?: Review): Promise<Converted> =>
    request('POST', `episodes/${id}/export?format=${format}`, { review }),
  embed: (id: string, revision: string, replace: boolean): Promise<Embedded> =>
    request('POST', `episodes/${id}/embedding`, { revision, replace }),
  peaks: (id: string): Promise<Peaks> => request('GET', `episodes/${id}/peaks`),
  playbackUrl: (id: string): string => `v1/episodes/${id}/playback.wav`,
  mediaUrl: (id: string): string => `v1/episodes/${id}/media`,
};

/** Reports each change in a job, and resolves with the job as it ended. */
export async function follow(job: Job, onChange: (job: Job) => void): Promise<Job> {
  const hasEnded = ({ state }: Job): boolean => state !== 'queued' && state !== 'running';
  if (hasEnded(job)) return job;
  onChange(job);
  const events = new EventSource(`v1/jobs/${job.id}/events`);
  return new Promise<Job>((resolve, reject) => {
    events.onerror = () => reject(new ApiError(OFFLINE));
    events.onmessage = ({ data }) => {
      const latest: Job = JSON.parse(data);
      if (hasEnded(latest)) resolve(latest);
      else onChange(latest);
    };
  }).finally(() => events.close());
}
