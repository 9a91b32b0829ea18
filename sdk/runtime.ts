import { Actions } from './actions.ts';
import { locateAssets } from './assets.ts';
import { randomId } from './cause/cause.ts';
import { isBackground, likeOf } from './cause/likeness.ts';
import { trackPromise } from './cause/work.ts';
import { setBuild } from './claims/build.ts';
import { Windows } from './claims/windows.ts';
import { carryClock } from './clock/clock.ts';
import { pageCommands } from './commands.ts';
import { connectThroughShell } from './desktop/connection.ts';
import { observeIpc } from './desktop/ipc.ts';
import { isDesktop } from './desktop/shell.ts';
import { nextRef, startRefsAt } from './dom/refs.ts';
import { findEmbedder } from './frames/embedder.ts';
import { hub, type ConnectOptions, type Runtime } from './hub.ts';
import { native, safely } from './native.ts';
import { currentMocks, setMocks } from './network/mocks.ts';
import { isLeaving, leavingCause, observeNavigation } from './observers/navigation.ts';
import { observeRealms } from './observers/realms.ts';
import { observeRoute } from './observers/route.ts';
import { observeDemonstration } from './panel/demonstration.ts';
import { isolatePanel, loadPanel } from './panel/loader.ts';
import { Patches } from './patch.ts';
import { report, setSink, type Report } from './report.ts';
import { observeStores } from './stores/stores.ts';
import { carry, discardHandoff, receiveHandoff, sendHandoff } from './transport/handoff.ts';
import { Outbox } from './transport/outbox.ts';
import { dialDaemon, pageLink } from './transport/page-link.ts';
import { toData, toText } from './values.ts';

/** Leaving makes the browser fail requests whose real outcome nobody here will learn, and Firefox and WebKit reject their promises. */
function isCutShort({ type, data }: Report): boolean {
  if (type === 'request.ended') return data.status === undefined && data.error !== undefined;
  return type === 'error.uncaught' && /^TypeError: (NetworkError|Load failed)/.test(data.text);
}

function createRuntime(options: ConnectOptions): Runtime {
  locateAssets(options);
  receiveHandoff();
  const patches = new Patches();
  carryClock(patches);
  const outbox = new Outbox(randomId(10), native.dateNow);
  const windows: Windows = new Windows(() => link.flush());
  const actions = new Actions(windows);
  const link = pageLink(options, outbox, pageCommands(actions, windows), () => actions.lastId);
  let hasLeft = false;
  let isEmbedded = false;

  setSink((event, like, cause) => {
    if (isLeaving() && isCutShort(event)) return false;
    const body = event.type === 'request.started' ? event.data.body : undefined;
    const background = typeof like === 'string' ? isBackground(cause, like, body) : like;
    outbox.add(event, cause.chain.id, background);
    if (event.type !== 'page.checked') windows.noteEvent(background);
    if (event.type === 'storage.changed') windows.reread(['storage'], background);
    // No timer fires after `pagehide`, in which the app may still report.
    if (hasLeft) {
      link.flush();
      sendHandoff();
    } else if (isEmbedded && (windows.isOpen || event.type === 'action.started')) {
      // The embedder may remove this frame at any moment.
      link.flush();
    } else link.flushSoon(background && event.type.startsWith('request.') ? 'routine' : 'news');
    return background;
  });

  setMocks(carry('mocks', currentMocks) ?? []);
  startRefsAt(carry('nextRef', nextRef) ?? 1);
  isolatePanel(patches);
  windows.start(patches, observeNavigation(patches, options).chain);
  observeRoute(patches);
  const adopt = observeRealms(patches, windows, options);
  safely(() => observeIpc(patches));
  const storeRegistered = observeStores(patches, (background) => windows.reread(['state'], background));
  const loadRecorder = observeDemonstration(patches, (started) => actions.begin(started, [], []));
  const updatePanel = loadPanel(patches, options, loadRecorder, () => windows.isOpen);

  patches.listen(window, 'visibilitychange', () => link.flush());
  patches.listen(window, 'focus blur load', () => link.flushSoon());
  patches.listen(window, 'pagehide', () => {
    hasLeft = true;
    report({ type: 'page.left', data: { navigating: isLeaving() || undefined } }, false, leavingCause());
  });
  // Back from the back/forward cache: the session has moved on in other documents, so start again from their handoff.
  patches.listen<PageTransitionEvent>(window, 'pageshow', ({ persisted }) => {
    if (!persisted) return;
    runtime.stop();
    start(options);
  });
  // The last document may write its handoff again once this one is showing, and a duplicated tab must not find that.
  patches.listen(window, 'storage', () => {
    if (!hasLeft && !isLeaving() && window.parent === window) discardHandoff();
  });
  if (isDesktop()) connectThroughShell(link, patches, options);
  else if (window.parent === window) link.connect();
  else
    findEmbedder(
      patches,
      () => dialDaemon(options, true),
      (embedder) => {
        isEmbedded = embedder !== undefined;
        link.connect(embedder);
      },
    );

  const runtime: Runtime = {
    document: outbox.document,
    adopt,
    storeRegistered,
    capabilitiesDeclared() {
      // An app in plain JavaScript may pass anything, and a malformed event would end the connection.
      const lists = Object.entries(hub.capabilities).map(([kind, names]: [string, unknown[]]) => [
        kind,
        names.slice(0, 2000).map((name) => toText(name, 200)),
      ]);
      if (lists.length > 0) report({ type: 'capabilities.declared', data: Object.fromEntries(lists) });
    },
    setBuild,
    configure({ redact, present }) {
      Object.assign(options, { redact: redact ?? options.redact, present: present ?? options.present });
      updatePanel();
    },
    trackImport: (loading) => trackPromise(loading, 'a module that is loading'),
    signal(name, payload) {
      const data = { name: toText(name, 200), data: toData(payload).data };
      report({ type: 'signal.emitted', data }, likeOf(`signal ${data.name}`));
    },
    stop() {
      setSink(() => false);
      patches.stop();
      link.stop();
      hub.runtime = undefined;
    },
  };
  runtime.capabilitiesDeclared();
  return runtime;
}

/** Starts watching this page, once. A same-origin frame joins its parent's session. */
export function start(options: ConnectOptions): void {
  const parentHub =
    window.parent === window ? undefined : safely(() => (window.parent as unknown as typeof globalThis).__reticle);
  if (parentHub?.runtime) {
    globalThis.__reticle = parentHub;
    hub.runtime = parentHub.runtime;
    return parentHub.runtime.adopt(globalThis);
  }
  if (hub.runtime) return hub.runtime.configure(options);
  try {
    hub.runtime = createRuntime({ ...options });
  } catch (error) {
    native.warn('Reticle could not start:', error);
  }
}
