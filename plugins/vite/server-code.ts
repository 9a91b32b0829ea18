// Observes the backend that runs inside the dev server: middleware, server-side rendering and the proxy.
import { existsSync, readFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import type { TraceMap } from '@jridgewell/trace-mapping';
import type { Connect, ViteDevServer } from 'vite';
import { observeBackend } from '../../adapters/node/backend.ts';
import { framesOf, parseMap, pathOf, traceFrame, type Frame } from '../../adapters/node/sources.ts';
import { HOT_EVENT } from '../../schema/constants.ts';

const BUNDLED_CONFIG = /\.timestamp-[\w-]+\.mjs$/;
const MOST_REWRITTEN = 5000;
const configMaps = new Map<string, () => TraceMap>();

/** Vite bundles its config, with any middleware that it imports, into a file that exists only while it is being loaded. */
export function keepConfigMap(): void {
  const path = framesOf(new Error().stack ?? '')
    .map(({ file }) => pathOf(file))
    .find((file) => BUNDLED_CONFIG.test(file) && existsSync(file));
  const encoded = path && /sourceMappingURL=data:[^,\n]*,(\S+)\s*$/.exec(readFileSync(path, 'utf8'))?.[1];
  if (!path || !encoded) return;
  let map: TraceMap | undefined;
  configMaps.set(path, () => (map ??= parseMap(Buffer.from(encoded, 'base64').toString(), path)));
}

const placeOf = ({ file, line, column }: Frame) => `${file}:${line}:${column}`;

/** A framework may have rewritten a stack already, and a frame that is mapped twice points elsewhere. */
function ssrRemap(server: ViteDevServer): (frame: Frame) => Frame | undefined {
  const { ssrFixStacktrace, ssrRewriteStacktrace } = server;
  const rewritten = new Set<string>();
  const remember = (stack = '') => {
    if (rewritten.size > MOST_REWRITTEN) rewritten.clear();
    for (const frame of framesOf(stack)) rewritten.add(placeOf(frame));
    return stack;
  };
  server.ssrFixStacktrace = (error) => {
    ssrFixStacktrace.call(server, error);
    remember(error.stack);
  };
  server.ssrRewriteStacktrace = (stack) => remember(ssrRewriteStacktrace.call(server, stack));

  return (frame) => {
    const isCompiled = server.environments.ssr?.moduleGraph.getModuleById(frame.file)?.transformResult;
    if (!isCompiled || process.sourceMapsEnabled || rewritten.has(placeOf(frame))) return undefined;
    return framesOf(ssrRewriteStacktrace.call(server, `    at ${placeOf(frame)}`))[0];
  };
}

/** Returns the middleware that sees the errors which other middleware passes on. */
export function observeServerCode(server: ViteDevServer, root: string): Connect.ErrorHandleFunction {
  const backend = observeBackend(root);
  const fromSsr = ssrRemap(server);
  backend?.setRemap((frame) => {
    const map = configMaps.get(pathOf(frame.file));
    return map ? traceFrame(map(), frame) : fromSsr(frame);
  });
  return (error, request, _response, next) => {
    backend?.noteThrown(error);
    if (request.headers['sec-fetch-dest'] !== 'script' && !error.plugin && !error.id)
      server.ws.send(HOT_EVENT.thrown, { message: stripVTControlCharacters(String(error.message)) });
    next(error);
  };
}
