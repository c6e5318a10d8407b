import { z } from '@hono/zod-openapi';
import { CHAPTER_FORMATS, formatChapters } from '../../chapters/formats.ts';
import type { Warning } from '../../core/task.ts';
import { type App, failures, json, jsonLimit, takesJson } from '../app.ts';
import { ChapterList, Converted, Format } from '../schemas.ts';

/** The query that chooses a chapter format. */
export const FormatQuery = z.strictObject({
  format: z.enum(CHAPTER_FORMATS.map(({ name }) => name)).default('json'),
});

/** The routes that list the chapter formats and write them. */
export function addFormatRoutes(app: App): void {
  app.openapi(
    {
      method: 'get',
      path: '/v1/formats',
      operationId: 'listFormats',
      summary: 'List the chapter formats',
      responses: { 200: json(z.array(Format), 'Every format that Segue writes.'), ...failures() },
    },
    (context) => context.json(z.array(Format).parse(CHAPTER_FORMATS), 200),
  );

  app.openapi(
    {
      method: 'post',
      path: '/v1/convert',
      operationId: 'convertChapters',
      summary: 'Write your own chapters in a format',
      middleware: jsonLimit,
      request: { query: FormatQuery, body: takesJson(ChapterList) },
      responses: { 200: json(Converted, "The text, and the format's rules that it breaks."), ...failures() },
    },
    (context) => {
      const warnings: Warning[] = [];
      const text = formatChapters(context.req.valid('json'), context.req.valid('query').format, {
        onWarning: (warning) => warnings.push(warning),
      });
      return context.json({ text, warnings }, 200);
    },
  );
}
