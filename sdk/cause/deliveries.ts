// Results that the browser delivers to a listener, with nothing that names their cause.
import { native } from '../native.ts';
import type { Patches, Realm } from '../patch.ts';
import { currentCause, delayed, enter, isWork, newChain, type Cause } from './cause.ts';
import { beforeListening, listenTo } from './listeners.ts';
import { finishTask, hold, recentActionCause, trackPromise, type Task } from './work.ts';

/** How late a busy machine may be with what is sure to come. */
const LATE_MS = 2000;
/** For another tab to answer a broadcast. */
const BROADCAST_MS = 50;
const MEDIA_MS = 1000;
/** A pipe may be meant to run for ever. */
const PIPE_MS = 1000;
/** A permission that was decided before is answered at once, but a person may never answer. */
const PERMISSION_MS = 1000;

const messages = newChain('message');

/** A message belongs to the action that may have sent it, unless its like is routine. */
export const enterMessage = (action: Cause | undefined): void =>
  enter(action ? { ...delayed(action, 1), borrowed: 'task' } : messages);

/** Holds the action's window for a result, and returns what to call when it comes. */
function awaitDelivery(what: string, ms: number, cause = currentCause()): () => void {
  const task = hold(what, ms, cause);
  return () => {
    finishTask(task);
    enter(cause);
  };
}

/** A script waits for an image or video that has a handler, or that stays out of the document to be measured or drawn. */
function awaitMedia(media: HTMLElement): void {
  const cause = currentCause();
  if (!isWork(cause)) return;
  queueMicrotask(() => {
    if (media.isConnected && !media.onload && !media.onerror) return;
    const onLoad = awaitDelivery('an image or video that is loading', MEDIA_MS, cause);
    for (const type of ['load', 'loadedmetadata', 'error'])
      media.addEventListener(type, onLoad, { capture: true, once: true });
  });
}

export function trackDeliveries(realm: Realm, patches: Patches): void {
  // A wrapper around `postMessage` would make the SDK's window the `source` of every message.
  patches.listen<MessageEvent>(realm, 'message', ({ origin }) => {
    if (origin === realm.origin) enterMessage(recentActionCause());
  });

  let broadcast: Task | undefined;
  const { BroadcastChannel } = realm;
  patches.method(BroadcastChannel.prototype, 'postMessage', (call, _args, { name }) => {
    const cause = currentCause();
    if (!isWork(cause)) return call();
    // The newest channel hears a message last, so this one tells when the app's own have, however slow the machine.
    const echo = new BroadcastChannel(name);
    const underWay = (broadcast = hold('a broadcast', LATE_MS));
    native.setTimeout(() => echo.close(), LATE_MS);
    echo.onmessage = () => {
      echo.close();
      const answering = hold('a broadcast', BROADCAST_MS, cause);
      if (broadcast === underWay) broadcast = answering;
      finishTask(underWay);
    };
    return call();
  });
  patches.construct(realm, 'BroadcastChannel', (make) => {
    const channel = make();
    channel.addEventListener('message', () =>
      enterMessage(native.now() < (broadcast?.dueAt ?? 0) + 4 * BROADCAST_MS ? broadcast?.cause : undefined),
    );
    return channel;
  });

  for (const { prototype } of [realm.HTMLImageElement, realm.HTMLMediaElement])
    patches.setter(prototype, 'src', (set, _args, media) => {
      set();
      awaitMedia(media);
    });

  patches.method(realm.ReadableStream.prototype, 'pipeTo', (call) => {
    const piping = trackPromise(call(), undefined);
    const task = isWork(currentCause()) ? hold('a pipe', PIPE_MS) : undefined;
    return piping.finally(() => finishTask(task));
  });

  // Most timeout signals only guard a request, so one is work only once the app listens to it.
  const timeouts = new WeakMap<AbortSignal, { cause: Cause; ms: number }>();
  patches.method(realm.AbortSignal, 'timeout', (call, [ms]) => {
    const signal = call();
    timeouts.set(signal, { cause: delayed(currentCause(), ms), ms });
    return signal;
  });
  beforeListening(realm.AbortSignal, 'abort', patches, (signal) => {
    const timeout = timeouts.get(signal);
    if (!timeout || signal.aborted || !isWork(timeout.cause)) return;
    timeouts.delete(signal);
    listenTo.call(signal, 'abort', awaitDelivery('a timeout', timeout.ms + LATE_MS, timeout.cause));
  });

  patches.method(realm.Notification, 'requestPermission', (call) =>
    call().finally(awaitDelivery('a permission', PERMISSION_MS)),
  );
  patches.method(realm.Geolocation?.prototype, 'getCurrentPosition', (call, [onFound, onFailed, options]) => {
    if (typeof onFound !== 'function') return call();
    const resume = awaitDelivery('a position', PERMISSION_MS);
    const resuming =
      <T>(callback?: ((result: T) => void) | null) =>
      (result: T) => {
        resume();
        callback?.(result);
      };
    return call([resuming(onFound), resuming(onFailed), options]);
  });
}
