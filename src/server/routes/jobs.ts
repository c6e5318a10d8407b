import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { basename, join, sep } from 'node:path';
import { z } from '@hono/zod-openapi';
import { create as attachment } from 'content-disposition';
import { streamSSE } from 'hono/streaming';
import { chapterFormat, formatChapters } from '../../chapters/formats.ts';
import type { ChapterSettings } from '../../core/options.ts';
import { stemOf } from '../../files/episodes.ts';
import { makeScratchFolder, removeScratchFolder } from '../../files/scratch.ts';
import type { Pool } from '../../jobs/pool.ts';
import type { ChapterResult } from '../../pipeline/options.ts';
import { type App, bytes, failures, json, params } from '../app.ts';
import { JobOptions, OPTION_PARTS, optionsFromParts } from '../job-options.ts';
import { Job, type Jobs } from '../jobs.ts';
import { Job as JobStatus, Result } from '../schemas.ts';
import { formBody, receiveFiles } from '../upload.ts';
import { FormatQuery } from './formats.ts';

/** The least time between two events of a job's progress. */
const EVENT_GAP_MS = 100;
const PARTS = { file: 'Audio, video or a transcript.', ...OPTION_PARTS };
const UNKNOWN = { 404: 'There is no such job, or it has expired.' };
const NO_RESULT = { ...UNKNOWN, 409: 'The job is not done.', 422: 'The job failed.' };

export interface JobServices {
  jobs: Jobs;
  pool: Pool;
  maxUploadBytes: number;
}

/** Receives an upload and starts its job. The files last only as long as the job needs them. */
async function startJob(
  request: IncomingMessage,
  options: ChapterSettings,
  services: JobServices,
): Promise<Job> {
  const folder = await makeScratchFolder();
  // Messages name the user's file, not the server's copy.
  const hideFolder = (report: { message: string }): void => {
    for (const part in PARTS) report.message = report.message.replaceAll(join(folder, part) + sep, '');
  };
  const fail = async (error: Error): Promise<never> => {
    await removeScratchFolder(folder);
    // An abort's message can't be changed.
    if (!(error instanceof DOMException)) hideFolder(error);
    throw error;
  };
  const files = await receiveFiles(request, PARTS, folder, services.maxUploadBytes).catch(fail);
  const uploaded = await optionsFromParts(files, options.encoding).catch(fail);
  return new Job(basename(files.file), async (hooks) => {
    const settings = { ...options, ...uploaded, ...hooks };
    const result = await services.pool.chapters(files.file, settings).catch(fail);
    await removeScratchFolder(folder);
    result.warnings.forEach(hideFolder);
    return result;
  });
}

function toResult({ transcript, chapters, duration, scores, candidates, warnings }: ChapterResult): Result {
  const { language, untimed } = transcript;
  const sentences = transcript.sentences.map(({ words: _, ...sentence }) => sentence);
  return { duration, language, untimed, chapters, sentences, scores, candidates, warnings };
}

/** The routes by which a program uploads an episode, follows its job and fetches its chapters. */
export function addJobRoutes(app: App, services: JobServices): void {
  const { jobs } = services;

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
      summary: 'Upload an episode to chapter',
      request: { query: JobOptions, body: formBody(PARTS) },
      responses: {
        202: json(JobStatus, 'The job is in the queue.'),
        ...failures({ 413: 'The upload is too large.', 429: 'The queue is full.' }),
      },
    },
    async (context) => {
      const job = await jobs.add(() => startJob(context.env.incoming, context.req.valid('query'), services));
      context.header('Location', `/v1/jobs/${job.status.id}`);
      return context.json(job.status, 202);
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
    (context) => context.json(jobs.get(context.req.valid('param').id).status, 200),
  );

  app.openapi(
    {
      method: 'delete',
      path: '/v1/jobs/{id}',
      operationId: 'deleteJob',
      summary: 'Cancel a job, or forget one that has ended',
      request: { params },
      responses: { 200: json(JobStatus, 'The job as it ended.'), ...failures(UNKNOWN) },
    },
    async (context) => context.json(await jobs.remove(context.req.valid('param').id), 200),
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
      const job = jobs.get(context.req.valid('param').id);
      return streamSSE(context, async (stream) => {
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

  app.openapi(
    {
      method: 'get',
      path: '/v1/jobs/{id}/chapters',
      operationId: 'getChapters',
      summary: "Get a job's chapters in any format",
      request: { params, query: FormatQuery },
      responses: { 200: bytes('*/*', 'The chapter file.'), ...failures(NO_RESULT) },
    },
    (context) => {
      const { result, status } = jobs.get(context.req.valid('param').id);
      const { name, extension, mediaType } = chapterFormat(context.req.valid('query').format);
      return context.body(formatChapters(result, name), 200, {
        'Content-Type': `${mediaType}; charset=utf-8`,
        'Content-Disposition': attachment(`${stemOf(status.name)}.chapters${extension}`),
      });
    },
  );

  app.openapi(
    {
      method: 'get',
      path: '/v1/jobs/{id}/result',
      operationId: 'getResult',
      summary: "Get a job's chapters with its sentences and scores",
      request: { params },
      responses: { 200: json(Result, 'Everything that Segue found.'), ...failures(NO_RESULT) },
    },
    (context) => context.json(toResult(jobs.get(context.req.valid('param').id).result), 200),
  );
}
