import { z } from '@hono/zod-openapi';
import { type App, failures, json, jsonLimit, params, takesJson } from '../app.ts';
import { exportChapters } from '../editor/export.ts';
import { EPISODE_PARTS } from '../editor/inbox.ts';
import type { Library } from '../editor/library.ts';
import * as schemas from '../editor/schemas.ts';
import { Converted, Job, Title } from '../schemas.ts';
import { formBody } from '../upload.ts';
import { FormatQuery } from './formats.ts';

const CHANGED = { 409: 'The chapter file is no longer at that revision (`changed`).' };

/** The routes by which the editor opens, titles, saves and embeds chapters. */
export function addEpisodeRoutes(app: App, library: Library, maxUploadBytes: number): void {
  app.openapi(
    {
      method: 'get',
      path: '/v1/episodes',
      operationId: 'listEpisodes',
      summary: 'List the episodes, as the folders now hold them',
      responses: { 200: json(schemas.Library, 'The episodes.'), ...failures() },
    },
    async (context) => context.json(await library.list(), 200),
  );

  app.openapi(
    {
      method: 'post',
      path: '/v1/episodes',
      operationId: 'addEpisode',
      summary: 'Copy an episode into the inbox',
      request: { body: formBody(EPISODE_PARTS) },
      responses: {
        201: json(schemas.Episode, 'The episode.'),
        ...failures({ 413: 'It is too large.', 422: 'It is no episode.' }),
      },
    },
    async (context) => {
      const episode = await library.receive(context.env.incoming, maxUploadBytes);
      return context.json(await library.summarise(episode), 201);
    },
  );

  app.openapi(
    {
      method: 'get',
      path: '/v1/episodes/{id}',
      operationId: 'getEpisode',
      summary: 'Describe an episode',
      request: { params },
      responses: { 200: json(schemas.Episode, 'The episode.'), ...failures() },
    },
    async (context) => context.json(await library.summarise(library.get(context.req.valid('param').id)), 200),
  );

  app.openapi(
    {
      method: 'delete',
      path: '/v1/episodes/{id}',
      operationId: 'removeEpisode',
      summary: 'Delete a dropped episode from the inbox',
      request: { params },
      responses: {
        200: json(schemas.Episode, 'The episode as it was.'),
        ...failures({ 409: 'It was not dropped, or it has chapters.' }),
      },
    },
    async (context) => context.json(await library.remove(library.get(context.req.valid('param').id)), 200),
  );

  app.openapi(
    {
      method: 'post',
      path: '/v1/episodes/{id}/analysis',
      operationId: 'analyseEpisode',
      summary: 'Analyse an episode, unless that is under way or done',
      request: { params },
      responses: { 200: json(Job, 'The job to follow.'), ...failures() },
    },
    async (context) => {
      const episode = library.get(context.req.valid('param').id);
      const job = await episode.analyse();
      // Decoding alongside the models has the sound ready when the chapters are.
      if (episode.paths.media) library.playback(episode);
      return context.json(job.status, 200);
    },
  );

  app.openapi(
    {
      method: 'get',
      path: '/v1/episodes/{id}/chapters',
      operationId: 'readEpisodeChapters',
      summary: "Read an episode's existing chapters",
      request: { params },
      responses: { 200: json(schemas.Stored, 'The chapters and their revision.'), ...failures() },
    },
    async (context) => context.json(await library.get(context.req.valid('param').id).chapters.read(), 200),
  );

  app.openapi(
    {
      method: 'put',
      path: '/v1/episodes/{id}/chapters',
      operationId: 'saveEpisodeChapters',
      summary: "Save an episode's chapters, and their review",
      middleware: jsonLimit,
      request: { params, body: takesJson(schemas.Save) },
      responses: { 200: json(schemas.Saved, 'The new revision.'), ...failures(CHANGED) },
    },
    async (context) => {
      const { chapters } = library.get(context.req.valid('param').id);
      const { revision, ...review } = context.req.valid('json');
      return context.json({ revision: await chapters.save(review, revision) }, 200);
    },
  );

  app.openapi(
    {
      method: 'put',
      path: '/v1/episodes/{id}/chapters/text',
      operationId: 'restoreEpisodeChapters',
      summary: 'Put the chapter file back as it was',
      middleware: jsonLimit,
      request: { params, body: takesJson(schemas.Restoring) },
      responses: { 200: json(schemas.Saved, 'The new revision.'), ...failures(CHANGED) },
    },
    async (context) => {
      const { chapters } = library.get(context.req.valid('param').id);
      const { text, revision } = context.req.valid('json');
      return context.json({ revision: await chapters.restore(text, revision) }, 200);
    },
  );

  app.openapi(
    {
      method: 'post',
      path: '/v1/episodes/{id}/export',
      operationId: 'exportEpisodeChapters',
      summary: "Write an episode's chapters in a format",
      middleware: jsonLimit,
      request: { params, query: FormatQuery, body: takesJson(schemas.Exporting) },
      responses: { 200: json(Converted, 'The text, and what it leaves out.'), ...failures() },
    },
    async (context) => {
      const { chapters, paths } = library.get(context.req.valid('param').id);
      const saved = await chapters.text(context.req.valid('json').review);
      return context.json(exportChapters(saved, context.req.valid('query').format, paths.media), 200);
    },
  );

  app.openapi(
    {
      method: 'post',
      path: '/v1/episodes/{id}/titles',
      operationId: 'writeTitles',
      summary: 'Write titles for chapters with these starts',
      middleware: jsonLimit,
      request: { params, body: takesJson(schemas.Starts) },
      responses: { 200: json(z.array(Title), 'A title for each start that was asked for.'), ...failures() },
    },
    async (context) => {
      const episode = library.get(context.req.valid('param').id);
      const { starts, only } = context.req.valid('json');
      return context.json(await episode.titles(starts, only), 200);
    },
  );

  app.openapi(
    {
      method: 'post',
      path: '/v1/episodes/{id}/outline',
      operationId: 'placeOutline',
      summary: 'Make chapters from a list of topics, without saving them',
      middleware: jsonLimit,
      request: { params, body: takesJson(schemas.Placing) },
      responses: {
        200: json(schemas.Placed, 'The chapters, and the topics that were not found.'),
        ...failures({ 422: 'The text has no topic of this episode.' }),
      },
    },
    async (context) => {
      const episode = library.get(context.req.valid('param').id);
      return context.json(await episode.place(context.req.valid('json').outline), 200);
    },
  );

  app.openapi(
    {
      method: 'post',
      path: '/v1/episodes/{id}/embedding',
      operationId: 'embedChapters',
      summary: 'Write the saved chapters into the media file',
      middleware: jsonLimit,
      request: { params, body: takesJson(schemas.Embedding) },
      responses: {
        200: json(schemas.Embedded, 'The file has the chapters.'),
        ...failures({ 409: `${CHANGED[409]} Or the media holds a person's chapters (\`exists\`).` }),
      },
    },
    async (context) => {
      const { revision, replace } = context.req.valid('json');
      return context.json(await library.get(context.req.valid('param').id).embed(revision, replace), 200);
    },
  );
}
