import { existsSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Server, Socket } from 'node:net';
import { join, posix } from 'node:path';
import { unescape } from 'node:querystring';
import type { Connect, ViteDevServer } from 'vite';
import { writeNote } from '../../adapters/dev-server-notes.ts';
import { WORKER_PARAMETER } from '../../schema/constants.ts';
import type { ViteSettings } from '../../schema/hot-updates.ts';
import { DevHost } from '../host/dev-host.ts';
import { HotUpdates } from './hot-updates.ts';
import { ServedFiles } from './served-files.ts';

const DEV_MODULES = ['ts', 'tsx', 'js', 'jsx', 'mts', 'mjs'].map((extension) => `src/reticle-dev.${extension}`);

function pageSettings({ config: { base, root } }: ViteDevServer): ViteSettings {
  const devModule = DEV_MODULES.find((path) => existsSync(join(root, path)));
  return { base, devModule: devModule && base + devModule };
}

function publishUrl(server: ViteDevServer, root: string): void {
  const url = server.resolvedUrls?.local[0] ?? server.resolvedUrls?.network[0];
  if (url) writeNote(root, 'dev-server', { pid: process.pid, url });
  // Vite works out its URLs a moment after it starts to listen.
  else if (!server.resolvedUrls && server.httpServer?.listening) setTimeout(publishUrl, 20, server, root).unref();
}

/** All that the plugin keeps for one run of a dev server. */
export function attach(server: ViteDevServer, root: string, { port, inject }: { port?: number; inject: boolean }) {
  const { base, publicDir, configFileDependencies, envDir, mode, logger } = server.config;
  const served = new ServedFiles(root);
  for (const file of configFileDependencies) served.readAlways(file);
  // An edit to one of these restarts the server.
  if (envDir) for (const end of ['', '.local', `.${mode}`, `.${mode}.local`]) served.read(`${envDir}/.env${end}`);
  const host = new DevHost({
    root,
    port,
    base,
    inject,
    warn: (message) => logger.warn(`[reticle] ${message}`),
    companion: { file: 'vite-page.js', settings: () => pageSettings(server) },
    served: () => served.report(server),
  });
  const updates = new HotUpdates(server, served, host.relay, root);

  const listeners = new Set<Server>();
  const upgrade = (request: IncomingMessage, socket: Socket, head: Buffer) => host.upgrade(request, socket, head);
  const relayOn = (listener: Server | null | undefined) => {
    if (listener && !listeners.has(listener)) listeners.add(listener.on('upgrade', upgrade));
  };
  relayOn(server.httpServer);
  server.httpServer?.once('listening', () => publishUrl(server, root));

  server.middlewares.use((request, response, next) => {
    // In middleware mode a request is the only way to the server that takes the upgrades.
    if (!server.httpServer) relayOn(Reflect.get(request.socket, 'server'));
    const path = (request.url ?? '').split('?', 1)[0]!;
    if (path.startsWith(host.assets) || request.url?.includes(WORKER_PARAMETER)) {
      // A cross-origin isolated page starts only workers that carry its headers.
      for (const [name, value] of Object.entries(server.config.server.headers ?? {})) response.setHeader(name, value!);
    }
    if (host.request(request, response)) return;
    if (publicDir && request.method === 'GET' && path.startsWith(base)) {
      served.readPublic(
        path,
        publicDir + posix.normalize(`/${unescape(path.slice(base.length)).replaceAll('\\', '/')}`),
      );
    }
    next();
  });

  const recordFailure: Connect.ErrorHandleFunction = (error, request, _response: ServerResponse, next) => {
    const isModule = request.headers['sec-fetch-dest'] !== 'document' && error?.plugin;
    if (isModule) updates.failures.record(moduleUrl(request.url ?? ''), error);
    next(error);
  };

  function close() {
    for (const listener of listeners) listener.off('upgrade', upgrade);
    host.relay.close();
    updates.close();
  }
  return { server, host, served, updates, recordFailure, close };
}

/** A request's URL as the module graph knows it: without the marks that Vite's client adds. */
function moduleUrl(requestUrl: string): string {
  const [path = '', query = ''] = unescape(requestUrl).split('?');
  const kept = query.split('&').filter((parameter) => !/^(t=\d+|import=?|)$/.test(parameter));
  return kept.length > 0 ? `${path}?${kept.join('&')}` : path;
}
