import type { HttpBindings } from '@hono/node-server';
import { OpenAPIHono, z } from '@hono/zod-openapi';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { guard } from './guard.ts';
import { answerFailure, Refusal } from './problems.ts';
import { Failure } from './schemas.ts';

/** Room for a picture in every chapter. */
const MAX_JSON_BYTES = 64e6;

export type App = OpenAPIHono<{ Bindings: HttpBindings }>;

/** The path parameter of a job or an episode. */
export const params = z.object({ id: z.string() });

export function json<Schema extends z.ZodType>(schema: Schema, description: string) {
  return { description, content: { 'application/json': { schema } } };
}

/** The settings of a route that takes JSON. */
export function takesJson<Schema extends z.ZodType>(schema: Schema) {
  return { required: true, content: { 'application/json': { schema } } };
}

export const jsonLimit = bodyLimit({
  maxSize: MAX_JSON_BYTES,
  onError() {
    throw new Refusal(413, 'limit', `The request is over ${MAX_JSON_BYTES / 1e6} MB; use smaller pictures.`);
  },
});

export function bytes(mediaType: string, description: string) {
  return { description, content: { [mediaType]: { schema: { type: 'string' as const } } } };
}

/** Documents a route's own failures by status, and the shape of all others. */
export function failures(causes: Record<number, string> = {}) {
  const entries = Object.entries(causes).map(([status, cause]) => [status, json(Failure, cause)] as const);
  return { ...Object.fromEntries(entries), default: json(Failure, 'The request was refused or failed.') };
}

/** An app with no routes yet, which guards, validates and describes those that are added. */
export function createApp(token: string | undefined): App {
  const app: App = new OpenAPIHono({
    defaultHook(result) {
      if (result.success) return;
      const { path, message } = result.error.issues[0]!;
      const place = path.length ? ` at ${path.join('.')}` : '';
      throw new Refusal(400, 'usage', `The request is wrong${place} (${message}); see /openapi.json.`);
    },
  });
  app.onError(answerFailure);
  app.notFound((context) =>
    answerFailure(new Refusal(404, 'not-found', 'There is no such route; see /openapi.json.'), context),
  );
  app.use(
    secureHeaders({
      strictTransportSecurity: false,
      contentSecurityPolicy: {
        defaultSrc: ["'self'"],
        imgSrc: ["'self'", 'data:'],
        // The waveform brings its own style element.
        styleSrc: ["'self'", "'unsafe-inline'"],
        frameAncestors: ["'none'"],
      },
    }),
    guard(token),
  );
  app.openAPIRegistry.registerComponent('securitySchemes', 'token', { type: 'http', scheme: 'bearer' });
  app.doc31('/openapi.json', {
    openapi: '3.1.0',
    info: { title: 'Segue', version: '1', description: 'Titled chapters for podcasts. Times are seconds.' },
    security: token ? [{ token: [] }] : [],
  });
  return app;
}
