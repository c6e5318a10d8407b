import { z } from '@hono/zod-openapi';
import { create as attachment } from 'content-disposition';
import { chapterFormat, formatChapters } from '../../chapters/formats.ts';
import { stemOf } from '../../files/episodes.ts';
import type { ChapterResult } from '../../pipeline/options.ts';
import { chooseTranscriptFormat, formatTranscript, TRANSCRIPT_FORMATS } from '../../transcripts/write.ts';
import { type App, bytes, failures, json, params } from '../app.ts';
import { fileResponse } from '../file-response.ts';
import { requireDone } from '../jobs.ts';
import { Result } from '../schemas.ts';
import { requireMedia } from '../service/orders.ts';
import type { JobService } from '../service/service.ts';
import { FormatQuery } from './formats.ts';
import { NO_RESULT } from './jobs.ts';

const TranscriptQuery = z.strictObject({
  format: z.enum(TRANSCRIPT_FORMATS.map(({ name }) => name)).default('vtt'),
  words: z.enum(['true', 'false']).optional().describe('Time each word, in `vtt` and `json`.'),
});

function toResult({ transcript, chapters, duration, scores, candidates, warnings }: ChapterResult): Result {
  const { language, untimed } = transcript;
  const sentences = transcript.sentences.map(({ words: _, ...sentence }) => sentence);
  return { duration, language, untimed, chapters, sentences, scores, candidates, warnings };
}

function textHeaders(mediaType: string, fileName: string): Record<string, string> {
  return { 'Content-Type': `${mediaType}; charset=utf-8`, 'Content-Disposition': attachment(fileName) };
}

/** The routes by which a program fetches what a job made. */
export function addResultRoutes(app: App, service: JobService): void {
  app.openapi(
    {
      method: 'get',
      path: '/v1/jobs/{id}/chapters',
      operationId: 'getChapters',
      summary: "Get a job's chapters in any format",
      request: { params, query: FormatQuery },
      responses: { 200: bytes('*/*', 'The chapter file.'), ...failures(NO_RESULT) },
    },
    async (context) => {
      const job = service.status(context.req.valid('param').id);
      const { name, extension, mediaType } = chapterFormat(context.req.valid('query').format);
      const text = formatChapters(await service.result(job.id), name, { media: job.name });
      return context.body(text, 200, textHeaders(mediaType, `${stemOf(job.name)}.chapters${extension}`));
    },
  );

  app.openapi(
    {
      method: 'get',
      path: '/v1/jobs/{id}/transcript',
      operationId: 'getTranscript',
      summary: "Get a job's transcript in any format",
      request: { params, query: TranscriptQuery },
      responses: { 200: bytes('*/*', 'The transcript.'), ...failures(NO_RESULT) },
    },
    async (context) => {
      const job = service.status(context.req.valid('param').id);
      const { format, words } = context.req.valid('query');
      const { extension, mediaType } = chooseTranscriptFormat(format);
      const { transcript, chapters } = await service.result(job.id);
      const text = formatTranscript(transcript, format, { chapters, words: words === 'true' });
      return context.body(text, 200, textHeaders(mediaType, stemOf(job.name) + extension));
    },
  );

  app.openapi(
    {
      method: 'get',
      path: '/v1/jobs/{id}/media',
      operationId: 'getChapteredMedia',
      summary: "Get a job's recording, with the chapters in it",
      request: { params },
      responses: {
        200: bytes('application/octet-stream', 'The recording.'),
        ...failures({ ...NO_RESULT, 409: 'The job is not done, or was not asked to embed.' }),
      },
    },
    (context) => {
      const job = service.status(context.req.valid('param').id);
      requireMedia(job);
      requireDone(job);
      return fileResponse(service.mediaPath(job), job.name);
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
    async (context) => context.json(toResult(await service.result(context.req.valid('param').id)), 200),
  );
}
