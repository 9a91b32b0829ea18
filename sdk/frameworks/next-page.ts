// Follows Next's hot updates by listening in on its socket. It runs just before the SDK.
import { OWN_ATTRIBUTE } from '../../schema/constants.ts';
import type { NextSettings } from '../../schema/hot-updates.ts';
import { publishBuild } from './build-status.ts';
import { describeError, type WebpackError } from './webpack-error.ts';

declare const settings: NextSettings;

/** Next compiles the client and the server in turn and marks no end of the whole, so a pause has to stand for it. */
const QUIET_MS = 250;
const NEW_CODE = /^(turbopack-message|serverComponentChanges|reloadPage)$/;
/** These also come when a page is compiled on its first visit, with no edit behind them. */
const COMPILING = /^(building|built|\w+Changes)$/;

// Taken before the SDK wraps them, so that this waiting is not the app's work.
const later = setTimeout.bind(globalThis);
const ownFetch = fetch.bind(globalThis);
let failure: ReturnType<typeof describeError> | undefined;
let isUpdating = false;
let isBuilding = false;
let isLeaving = false;
let isTurbopack = false;
let refreshes = 0;
let turn = 0;
let knownEdits = settings.edits;

/** Each call starts the pause anew. */
function publishUntilQuiet(): void {
  const own = ++turn;
  publishBuild(isUpdating, failure);
  if (!isUpdating) return;
  later(() => {
    if (own !== turn || isBuilding || isLeaving || refreshes > 0) return;
    // Webpack removes the tag of an update when it has loaded.
    isUpdating = document.querySelector('script[src*=".hot-update."]') !== null;
    publishUntilQuiet();
  }, QUIET_MS);
}

/** The dev server holds the daemon's commands from an edit until this tells it that the page knows. */
async function noteEdit(isCertain: boolean): Promise<void> {
  isUpdating ||= isCertain;
  publishUntilQuiet();
  const edits = Number(await (await ownFetch(settings.editsUrl)).text());
  if (edits === 0) return;
  isUpdating ||= edits > knownEdits;
  knownEdits = edits;
  publishUntilQuiet();
  await ownFetch(settings.editsUrl, { method: 'DELETE' });
}

function onMessage({ data }: MessageEvent): void {
  if (typeof data !== 'string') return;
  // Next 15 calls the field `action`.
  const {
    action = '',
    type = action,
    errors,
  }: { action?: string; type?: string; errors?: WebpackError[] } = JSON.parse(data);
  if (type === 'built' || type === 'sync') {
    isBuilding = false;
    // Under webpack, Next can leave the old code on the page when a compile error has been mended.
    if (failure && !errors?.[0] && !isTurbopack && !isLeaving) {
      isLeaving = true;
      location.reload();
    }
    failure = errors?.[0] ? describeError(errors[0], settings.root) : undefined;
  }
  isTurbopack ||= type === 'turbopack-connected';
  isBuilding ||= type === 'building';
  isLeaving ||= type === 'reloadPage';
  // Webpack has no message for new code, so each of its builds counts as an update.
  const isCertain = isLeaving || NEW_CODE.test(type) || (!isTurbopack && type === 'building');
  if (isCertain || COMPILING.test(type)) noteEdit(isCertain).catch(() => {});
  else if (type === 'sync') publishUntilQuiet();
}

globalThis.WebSocket = new Proxy(WebSocket, {
  construct(target, args, newTarget) {
    const socket: WebSocket = Reflect.construct(target, args, newTarget);
    if (/\/_next\/(webpack-)?hmr/.test(socket.url)) socket.addEventListener('message', onMessage);
    return socket;
  },
});

globalThis.fetch = new Proxy(fetch, {
  apply(target, receiver, args: Parameters<typeof fetch>) {
    const answer: Promise<Response> = Reflect.apply(target, receiver, args);
    const [input, init] = args;
    const isManifest = typeof input === 'string' && input.includes('.hot-update.');
    if (isManifest || 'next-hmr-refresh' in Object(init?.headers)) {
      const done = () => {
        refreshes--;
        publishUntilQuiet();
      };
      refreshes++;
      answer.then((response) => response.clone().arrayBuffer()).then(done, done);
    }
    return answer;
  },
});

// Next's badge and overlay are not the app. The overlay quotes source code, which could pass for the app's text.
Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
  apply(target, host: Element, args) {
    if (host.localName === 'nextjs-portal') host.setAttribute(OWN_ATTRIBUTE, '');
    return Reflect.apply(target, host, args);
  },
});
