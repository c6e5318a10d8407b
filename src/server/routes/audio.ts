import { basename } from 'node:path';
import parseRange from 'range-parser';
import { type App, bytes, failures, json, params } from '../app.ts';
import type { Library } from '../editor/library.ts';
import { wavSize } from '../editor/playback.ts';
import { Peaks } from '../editor/schemas.ts';
import { bodyOf, fileResponse } from '../file-response.ts';
import { Refusal } from '../problems.ts';

/** What `parseRange` gives in place of ranges. */
const UNSATISFIABLE = -1;
const ABSENT_OR_MALFORMED = -2;

/** The routes by which the editor draws, plays and hands back an episode's audio. */
export function addAudioRoutes(app: App, library: Library): void {
  app.openapi(
    {
      method: 'get',
      path: '/v1/episodes/{id}/peaks',
      operationId: 'getPeaks',
      summary: "Get an episode's waveform, as far as it is decoded",
      request: { params },
      responses: { 200: json(Peaks, 'The waveform.'), ...failures() },
    },
    (context) => context.json(library.playback(library.get(context.req.valid('param').id)).peaks(), 200),
  );

  app.openapi(
    {
      method: 'get',
      path: '/v1/episodes/{id}/playback.wav',
      operationId: 'getPlayback',
      summary: "Get an episode's sound in a form that seeks exactly",
      request: { params },
      responses: {
        200: bytes('audio/wav', 'All of it.'),
        206: bytes('audio/wav', 'A range.'),
        ...failures(),
      },
    },
    async (context) => {
      const episode = library.get(context.req.valid('param').id);
      const size = wavSize((await episode.result()).duration);
      const ranges = parseRange(size, context.req.header('Range') ?? '');
      if (ranges === UNSATISFIABLE)
        throw new Refusal(416, 'usage', `The range lies outside the ${size} bytes.`);
      const range = ranges === ABSENT_OR_MALFORMED ? undefined : ranges[0];
      const { start, end } = range ?? { start: 0, end: size - 1 };
      return context.body(bodyOf(library.playback(episode).read(size, start, end + 1)), range ? 206 : 200, {
        'Content-Type': 'audio/wav',
        'Content-Length': String(end + 1 - start),
        'Accept-Ranges': 'bytes',
        'Cache-Control': 'no-store',
        ...(range && { 'Content-Range': `bytes ${start}-${end}/${size}` }),
      });
    },
  );

  app.openapi(
    {
      method: 'get',
      path: '/v1/episodes/{id}/media',
      operationId: 'getMedia',
      summary: "Download an episode's media file",
      request: { params },
      responses: { 200: bytes('application/octet-stream', 'The file as it is on disk.'), ...failures() },
    },
    async (context) => {
      const { media } = library.get(context.req.valid('param').id);
      return fileResponse(media, basename(media));
    },
  );
}
