// Follows Vite's hot updates, so that no verdict is about the code from before an edit.
import { HOT_EVENT } from '../../schema/constants.ts';
import type { CompileFailure, HotStatus } from '../../schema/hot-updates.ts';
import { publishBuild } from './build-status.ts';

export interface HotContext {
  on<Data>(event: string, listener: (data: Data) => void): void;
  send(event: string, data: object): void;
}

/** React's refresh renders 16 ms after the last updated module. */
const RENDER_DELAY_MS = 20;
const ANSWER_LIMIT_MS = 5000;

// Taken before the SDK wraps it, so that this waiting is not the app's work and outlives a frozen clock.
const later = setTimeout.bind(globalThis);
const now = performance.now.bind(performance);
const page = Math.random();
const requested = new Set<string>();
const stale: CompileFailure[] = [];
let failures: CompileFailure[] = [];
let overlay: CompileFailure | undefined;
let hot: HotContext | undefined;
let question = 0;
let isConnected = false;
let isUpdating = false;
let isLeaving = false;
let failedToBoot = false;
let hasServerError = false;
let unloadingAt = -Infinity;
let thrownByServer: string | undefined;

const ownFailure = () => [...failures, ...stale].find(({ module }) => !module || requested.has(module));

const publish = () => publishBuild(isUpdating || isLeaving, ownFailure() ?? overlay);

function setUpdating(value: boolean): void {
  isUpdating = value;
  question++;
  publish();
}

/** Only the answer to the newest question counts. Vite delivers it after every update that it sent before. */
function ask(): void {
  const asked = ++question;
  const send = () => {
    if (asked !== question) return;
    // React Router reloads its data before it renders the new code.
    if (Reflect.get(globalThis, '__reactRouterHdrActive')) return void later(send, RENDER_DELAY_MS);
    hot?.send(HOT_EVENT.status, { page, question });
    if (!isConnected) later(() => asked === question && setUpdating(false), ANSWER_LIMIT_MS);
  };
  later(send, isUpdating ? RENDER_DELAY_MS : 0);
}

function onStatus(status: HotStatus): void {
  isConnected = true;
  if (status.question !== question) return;
  noteRequests(requests.takeRecords());
  const wasBroken = ownFailure() !== undefined;
  failures = status.failures;
  // Vite has no update for a module that never ran.
  if (failedToBoot && wasBroken && !ownFailure()) {
    isLeaving = true;
    location.reload();
  }
  setUpdating(status.editing);
}

/** Vite reloads for an HTML file only the pages that show it. */
function reloadsThisPage(base: string, path = ''): boolean {
  const shown = decodeURI(location.pathname).replace(/\/$/, '/index.html');
  return !path.endsWith('.html') || path === '/index.html' || shown === base + path.slice(1);
}

function leave(): void {
  isLeaving = true;
  publish();
}

export function followVite(context: HotContext, base: string): void {
  hot = context;
  context.on(HOT_EVENT.edited, () => {
    setUpdating(true);
    context.send(HOT_EVENT.holding, { page });
  });
  context.on(HOT_EVENT.handled, ask);
  context.on(HOT_EVENT.status, onStatus);
  context.on<CompileFailure>(HOT_EVENT.stale, (failure) => {
    stale.push(failure);
    publish();
  });
  context.on('vite:beforeUpdate', () => {
    overlay = undefined;
    setUpdating(true);
  });
  context.on('vite:afterUpdate', ask);
  context.on<{ path?: string }>('vite:beforeFullReload', ({ path }) => reloadsThisPage(base, path) && leave());
  // The server is restarting, unless the browser closed the socket because the page is going.
  addEventListener('beforeunload', () => {
    unloadingAt = now();
  });
  context.on('vite:ws:disconnect', () => now() - unloadingAt > ANSWER_LIMIT_MS && leave());
  context.on<{ message: string }>(HOT_EVENT.thrown, ({ message }) => (thrownByServer = message));
  context.on<{ err: { message: string; id?: string } }>('vite:error', ({ err }) => {
    if (err.message === thrownByServer) return;
    context.send(HOT_EVENT.suspect, { id: err.id });
    overlay = { error: err.message.slice(0, 2000) };
    setUpdating(true);
    ask();
  });
  ask();
}

function noteRequests(entries: PerformanceEntryList): void {
  for (const { name, initiatorType, responseStatus } of entries as PerformanceResourceTiming[]) {
    const isModule =
      initiatorType !== 'fetch' && initiatorType !== 'xmlhttprequest' && name.startsWith(location.origin);
    hasServerError ||= isModule && responseStatus >= 500;
    if (isModule) requested.add(name.slice(location.origin.length).split('?', 1)[0]!);
  }
}

const requests = new PerformanceObserver((list) => {
  noteRequests(list.getEntries());
  if (failures.length > 0) publish();
});

function onLoadError({ target }: Event): void {
  if (!(target instanceof HTMLScriptElement) || target.type !== 'module') return;
  if (target.src && !target.src.startsWith(location.origin)) return;
  failedToBoot = true;
  noteRequests(requests.takeRecords());
  // The reason is on its way, and no verdict should come before it.
  if (hasServerError) setUpdating(true);
  ask();
}

/** Keeps track of the modules that this page asks for, since only their failures concern it. */
export function noteModules(): void {
  requests.observe({ type: 'resource', buffered: true });
  addEventListener('error', onLoadError, true);
}
