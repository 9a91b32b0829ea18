import { readFileSync } from 'node:fs';
import websocket from '@fastify/websocket';
import { fastify, type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify';
import { distFile } from '../../adapters/package-files.ts';
import {
  CALLS_PATH,
  LIMITS,
  SDK_ASSETS,
  SOCKET_PATH,
  TAG_PARAMETER,
  VERSION,
  WEBPACK_PARAMETER,
} from '../../schema/constants.ts';
import { serveConnection } from '../bridge/connection.ts';
import { editBarrier } from '../bridge/edit-barrier.ts';
import { summaryOf } from '../bridge/sessions.ts';
import type { Dashboard } from '../dashboard/dashboard.ts';
import { routeDashboard } from '../dashboard/routes.ts';
import { accessChecks } from './access.ts';
import { serveCalls } from './calls.ts';
import { refreshConfig, type Services } from './services.ts';

export interface Lifetime {
  /** Marks activity, which puts off the idle exit. */
  touch(): void;
  stop(): void;
}

type Check = (request: FastifyRequest['raw']) => string | undefined;

// Every body is validated by TypeBox, so fastify's own compilers, which are slow to load, are left out.
const noCompiler = () => () => {
  throw new Error('Routes take no fastify schema.');
};

function serveSdk(app: FastifyInstance, services: Services): void {
  const script = (reply: FastifyReply, source: string) =>
    reply
      .type('text/javascript')
      .headers({ 'cache-control': 'no-store', 'access-control-allow-origin': '*' })
      .send(source);
  app.get('/sdk.js', (_request, reply) => {
    const origin = `localhost:${services.port}`;
    const options = JSON.stringify({
      url: `ws://${origin}${SOCKET_PATH}?${TAG_PARAMETER}`,
      assets: `http://${origin}/`,
    });
    return script(reply, `globalThis.__reticleOptions??=${options};${readFileSync(distFile('page.js'), 'utf8')}`);
  });
  for (const name of SDK_ASSETS)
    app.get(`/${name}`, (_request, reply) => script(reply, readFileSync(distFile(name), 'utf8')));
}

export async function createHttpServer(services: Services, lifetime: Lifetime): Promise<FastifyInstance> {
  const app = fastify({
    bodyLimit: LIMITS.messageBytes,
    forceCloseConnections: true,
    keepAliveTimeout: 3_600_000,
    schemaController: { compilersFactory: { buildValidator: noCompiler, buildSerializer: noCompiler } },
  });
  const access = accessChecks(services);
  const guard = (check: Check) => async (request: FastifyRequest, reply: FastifyReply) => {
    const why = check(request.raw);
    if (why === undefined) return undefined;
    if (request.url.startsWith(SOCKET_PATH)) services.refusals.note(why);
    return reply.code(403).send({ error: why });
  };

  await app.register(websocket, {
    options: { maxPayload: LIMITS.messageBytes },
    // The default cuts the connection, and the peer never learns that its message was too large.
    errorHandler: (_error, socket) => socket.close(),
  });
  app.addHook('onRequest', guard(access.anything));
  serveSdk(app, services);

  let dashboard: Promise<Dashboard> | undefined;
  const loadDashboard = () =>
    (dashboard ??= import('../dashboard/of-daemon.ts').then(({ dashboardOf }) =>
      dashboardOf(services, lifetime.touch),
    ));
  routeDashboard(app, loadDashboard);

  const admitSubject: Check = (request) => (refreshConfig(services), access.reports(request));
  const barrier = editBarrier(services);
  app.get(SOCKET_PATH, { websocket: true, onRequest: guard(admitSubject) }, (socket, { query }) =>
    serveConnection(socket, services, {
      barrier: WEBPACK_PARAMETER in (query as object) ? barrier : undefined,
      hasOnlyTag: TAG_PARAMETER in (query as object),
    }),
  );

  await app.register(async (tools) => {
    tools.addHook('onRequest', guard(access.tools));
    tools.addHook('onRequest', async () => lifetime.touch());
    tools.get(CALLS_PATH, { websocket: true }, (socket) => serveCalls(socket, services, lifetime.touch));
    await tools.register(async (mcp) => {
      // The transport reads the body itself, and so answers a bad one as the protocol asks.
      mcp.removeAllContentTypeParsers();
      mcp.addContentTypeParser('*', (_request, _body, done) => done(null));
      mcp.all('/mcp', async (request, reply) => (await import('../mcp/http.ts')).serveMcp(request, reply, services));
    });
    tools.get('/status', () => ({
      running: true,
      pid: process.pid,
      port: services.port,
      version: VERSION,
      root: services.root,
      sessions: services.sessions.connected.map(summaryOf),
    }));
    tools.post('/dashboard-address', async () => ({ url: (await loadDashboard()).newAddress(services.port) }));
    tools.post('/stop', () => (setImmediate(lifetime.stop), { stopping: true }));
  });
  return app;
}
