import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { fileURLToPath } from 'node:url';
import { getRequestListener } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { messageOf, SegueError } from '../core/errors.ts';
import { cacheParts } from '../files/cache-folder.ts';
import { systemCode } from '../files/file-error.ts';
import { identifyModels } from '../jobs/model-id.ts';
import { Pool } from '../jobs/pool.ts';
import type { SegueOptions } from '../pipeline/options.ts';
import { type App, createApp } from './app.ts';
import { Analyser } from './editor/analyser.ts';
import type { EpisodeServices } from './editor/episode.ts';
import { Library, type LibraryOptions } from './editor/library.ts';
import { isLoopback } from './guard.ts';
import { Jobs } from './jobs.ts';
import { addAudioRoutes } from './routes/audio.ts';
import { addEpisodeRoutes } from './routes/episodes.ts';
import { addFormatRoutes } from './routes/formats.ts';
import { addResultRoutes } from './routes/job-results.ts';
import { addJobRoutes } from './routes/jobs.ts';
import { type OpenOptions, openService } from './service/open.ts';

const WEB_FOLDER = fileURLToPath(new URL('../../dist/web', import.meta.url));

export interface ServerOptions {
  host: string;
  /** The first that is free is used; 0 stands for any. */
  ports: number[];
  /** Every request but `/health` must carry it. Required unless `host` is loopback. */
  token?: string;
  /** How many jobs may be uploading, waiting or running. */
  maxQueue: number;
  /** How many jobs run at once. */
  processes: number;
  models: SegueOptions;
  /** How the jobs of the API are taken, run and kept. */
  service: OpenOptions;
  /** Serves the editor too, with these episodes. */
  editor?: LibraryOptions & Pick<EpisodeServices, 'plan'>;
}

export interface RunningServer {
  url: string;
  /** The ids of the episodes that the editor was given. */
  episodes: string[];
  /** Stops the jobs in hand and the models' processes. */
  close(): Promise<void>;
}

async function listen(server: Server, host: string, [port, ...others]: number[]): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const taken = systemCode(error) === 'EADDRINUSE';
    if (taken && others.length > 0) return listen(server, host, others);
    const cause = taken ? 'another program has that port' : messageOf(error);
    throw new SegueError('network', `Can't listen on ${host}:${port}: ${cause}; change --port or --host.`);
  }
  return `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

function addEditor(app: App, library: Library, maxUploadBytes: number): void {
  if (!existsSync(WEB_FOLDER)) {
    throw new SegueError('file', `The editor's page is missing from ${WEB_FOLDER}; run npm run build.`);
  }
  addEpisodeRoutes(app, library, maxUploadBytes);
  addAudioRoutes(app, library);
  app.get('/', serveStatic({ root: WEB_FOLDER, path: 'index.html' }));
  app.get('/assets/*', serveStatic({ root: WEB_FOLDER }));
}

/** Starts the HTTP API and, where asked, the editor. Models run in child processes. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { host, token, models, processes, editor } = options;
  if (!token && !isLoopback(host)) {
    throw new SegueError(
      'usage',
      `Other machines can reach ${host}; set SEGUE_TOKEN to a secret they must send.`,
    );
  }
  // A server whose own model won't load would look healthy, and fail every job.
  if (models.model || models.speechModel) await identifyModels(models);
  const jobs = new Jobs(options.maxQueue);
  const pool = new Pool({ ...models, processes });
  const titlePool = new Pool(models);
  const library =
    editor &&
    new Library(editor, {
      jobs,
      analyser: new Analyser(pool, models),
      titlePool,
      cache: cacheParts(models),
      plan: editor.plan,
    });

  const episodes = (await library?.scan()) ?? [];

  const service = await openService(options.service, jobs, pool);
  const app = createApp(token);
  addJobRoutes(app, service, jobs);
  addResultRoutes(app, service);
  addFormatRoutes(app);
  if (library) addEditor(app, library, options.service.maxUploadBytes);

  // A large upload may take any time, as long as it keeps moving.
  const server = createServer({ requestTimeout: 0, headersTimeout: 60_000 }, getRequestListener(app.fetch));
  await service.resume();
  const url = await listen(server, host, options.ports).catch(async (error) => {
    await service.close();
    throw error;
  });
  if (!options.service.redis) pool.warm();
  if (library) titlePool.warm();
  return {
    url,
    episodes: episodes.map(({ id }) => id),
    async close() {
      server.close();
      server.closeAllConnections();
      await service.close();
      await Promise.all([pool.dispose(), titlePool.dispose(), library?.dispose()]);
    },
  };
}
