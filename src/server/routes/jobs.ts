import { once } from 'node:events';
import { z } from '@hono/zod-openapi';
import type { MiddlewareHandler } from 'hono';
import { streamSSE } from 'hono/streaming';
import { type App, bytes, failures, json, jsonLimit, params, takesJson } from '../app.ts';
import { JobBody, JobQuery, type JobRequest, LayoutBody, PARTS } from '../job-options.ts';
import { type Jobs, requireDone } from '../jobs.ts';
import { Refusal } from '../problems.ts';
import { JobList, Job as JobStatus } from '../schemas.ts';
import { laidOutAgain, onTheWeb, uploaded } from '../service/orders.ts';
import type { JobService } from '../service/service.ts';
import { cursorOf } from '../service/store.ts';
import { formBody } from '../upload.ts';

/** The least time between two events of a job's progress. */
const EVENT_GAP_MS = 100;
const UNKNOWN = { 404: 'There is no such job, or it has expired.' };
const FULL = { 429: 'The queue is full.' };
export const NO_RESULT = { ...UNKNOWN, 409: 'The job is not done.', 422: 'The job failed.' };

const ListQuery = z.strictObject({
  state: JobStatus.shape.state.optional(),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  before: z.string().optional().describe('The `next` of the page before.'),
});

const isForm = (contentType = ''): boolean => /^multipart\/form-data\b/i.test(contentType);

const formOrJson: MiddlewareHandler = (context, next) => {
  const type = context.req.header('Content-Type') ?? '';
  if (isForm(type)) {
    // The validator refuses a form whose type has a charset. The upload itself is read from Node's request.
    context.req.raw.headers.set('Content-Type', 'multipart/form-data');
    return next();
  }
  if (/^application\/json\b/i.test(type)) return jsonLimit(context, next);
  const advice =
    'upload a file, as in curl -F file=@episode.mp3, or name one, as in curl --json \'{"url": "…"}\'';
  throw new Refusal(415, 'usage', `The body is neither multipart/form-data nor application/json; ${advice}.`);
};

const locationOf = ({ id }: JobStatus): Record<string, string> => ({ Location: `/v1/jobs/${id}` });

/** The routes by which a program starts, lists, follows and deletes jobs. */
export function addJobRoutes(app: App, service: JobService, jobs: Jobs): void {
  app.openapi(
    {
      method: 'get',
      path: '/health',
      operationId: 'getHealth',
      summary: 'Check that the server is up',
      security: [],
      responses: { 200: json(z.object({ status: z.literal('ok'), pending: z.int() }), 'It is.') },
    },
    (context) => context.json({ status: 'ok' as const, pending: jobs.pending }, 200),
  );

  app.openapi(
    {
      method: 'post',
      path: '/v1/jobs',
      operationId: 'createJob',
      summary: 'Chapter an upload, or an episode at a URL',
      middleware: formOrJson,
      request: {
        query: JobQuery,
        body: { content: { ...formBody(PARTS).content, ...takesJson(JobBody).content } },
      },
      responses: {
        202: json(JobStatus, 'The job is in the queue.'),
        ...failures({ 413: 'The upload is too large.', ...FULL }),
      },
    },
    async (context) => {
      const { req, env } = context;
      const isUpload = isForm(req.header('Content-Type'));
      const request: JobRequest = { ...req.valid('query'), ...(isUpload ? {} : await req.json()) };
      const order = isUpload ? uploaded(env.incoming) : onTheWeb(request.url);
      const job = await service.submit(request, order);
      return context.json(job, 202, locationOf(job));
    },
  );

  app.openapi(
    {
      method: 'post',
      path: '/v1/jobs/{id}/layouts',
      operationId: 'layOutAgain',
      summary: 'Make other chapters from a job that is done, as a new job',
      middleware: jsonLimit,
      request: { params, body: takesJson(LayoutBody) },
      responses: {
        202: json(JobStatus, 'The new job is in the queue.'),
        ...failures({ ...NO_RESULT, ...FULL }),
      },
    },
    async (context) => {
      const source = service.status(context.req.valid('param').id);
      requireDone(source);
      const request: JobRequest = context.req.valid('json');
      const job = await service.submit(request, laidOutAgain(source, request.embed));
      return context.json(job, 202, locationOf(job));
    },
  );

  app.openapi(
    {
      method: 'get',
      path: '/v1/jobs',
      operationId: 'listJobs',
      summary: 'List the jobs, the newest first',
      request: { query: ListQuery },
      responses: { 200: json(JobList, 'A page of jobs.'), ...failures() },
    },
    (context) => {
      const { state, limit, before } = context.req.valid('query');
      const found = service
        .list()
        .filter((job) => (!state || job.state === state) && (!before || cursorOf(job) < before));
      const next = found.length > limit ? cursorOf(found[limit - 1]!) : undefined;
      return context.json({ jobs: found.slice(0, limit), next }, 200);
    },
  );

  app.openapi(
    {
      method: 'get',
      path: '/v1/jobs/{id}',
      operationId: 'getJob',
      summary: "Get a job's state and progress",
      request: { params },
      responses: { 200: json(JobStatus, 'The job.'), ...failures(UNKNOWN) },
    },
    (context) => context.json(service.status(context.req.valid('param').id), 200),
  );

  app.openapi(
    {
      method: 'delete',
      path: '/v1/jobs/{id}',
      operationId: 'deleteJob',
      summary: 'Cancel a job, or delete one that has ended',
      request: { params },
      responses: { 200: json(JobStatus, 'The job as it ended.'), ...failures(UNKNOWN) },
    },
    async (context) => context.json(await service.remove(context.req.valid('param').id), 200),
  );

  app.openapi(
    {
      method: 'get',
      path: '/v1/jobs/{id}/events',
      operationId: 'followJob',
      summary: 'Follow a job until it ends',
      request: { params },
      responses: { 200: bytes('text/event-stream', 'A Job in each event.'), ...failures(UNKNOWN) },
    },
    (context) => {
      const known = service.status(context.req.valid('param').id);
      const job = jobs.find(known.id);
      return streamSSE(context, async (stream) => {
        if (!job) return stream.writeSSE({ data: JSON.stringify(known) });
        while (!stream.aborted) {
          const { status, active } = job;
          await stream.writeSSE({ data: JSON.stringify(status) });
          if (!active) return;
          await Promise.race([stream.sleep(EVENT_GAP_MS), job.ended]);
          if (job.status === status) await once(job, 'change');
        }
      });
    },
  );
}
