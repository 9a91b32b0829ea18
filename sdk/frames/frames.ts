// The cross-origin frames that have joined this page's session.
import { parseJson } from '../../schema/matching.ts';
import type { Inbound } from '../../schema/wire.ts';
import { rootCause } from '../cause/cause.ts';
import { finishTask, hold, requestLull, type Task } from '../cause/work.ts';
import { resolveScope } from '../dom/find.ts';
import { foreignFrames } from '../dom/roots.ts';
import { contains } from '../dom/tree.ts';
import { loadedExtras, loadExtras, type Extras } from '../extras/load.ts';
import { native, safely } from '../native.ts';
import { currentMocks, onMocksChange } from '../network/mocks.ts';
import type { Patches, Realm } from '../patch.ts';
import type { Host, JoinedFrame } from './joined-frame.ts';
import { enterPeerMessage } from './peer-messages.ts';
import { envelopeIn, KNOCK_EVERY_MS, type Envelope } from './protocol.ts';

/** A frame's next document may not run the SDK. */
const JOIN_WAIT_MS = 3000;

const frames = new Map<string, JoinedFrame>();
const awaited = new WeakMap<Element, Task>();
const loaders = new WeakMap<Element, string>();
const firstKnocks = new WeakMap<Element, number>();
let pass: string | undefined;

/** Takes the daemon's pass, without which no frame is let in. */
export function setFramePass(given: string | undefined): void {
  pass = given;
}

export function noteFrameLoad(element: Element, action: string): void {
  loaders.set(element, action);
}

/** Keeps the action's windows open until the frame has joined. */
function awaitFrame(element: Element, what: string, action: string): void {
  finishTask(awaited.get(element));
  awaited.set(element, hold(what, JOIN_WAIT_MS, rootCause(action, true)));
}

function remove(frame: JoinedFrame): void {
  frames.delete(frame.id);
  frame.end();
}

export function joinedFrames(): JoinedFrame[] {
  for (const frame of frames.values()) if (!frame.element.contentWindow || frame.element.contentDocument) remove(frame);
  return [...frames.values()];
}

/** The code that reads and drives joined frames, while there are any. */
export const frameSupport = (): Extras | undefined => (joinedFrames().length > 0 ? loadedExtras() : undefined);

export const unseenFrames = (): HTMLIFrameElement[] =>
  foreignFrames().filter((element) => !joinedFrames().some((frame) => frame.element === element));

/** Whether a frame has asked to join and is about to be let in. An action that began now would go unseen there. */
export const isFrameJoining = (): boolean =>
  unseenFrames().some((element) => native.now() - (firstKnocks.get(element) ?? -Infinity) < JOIN_WAIT_MS);

/** A scope around a frame takes in all of it. Any other is for the frame to look up. */
export const scopeIn = ({ element }: JoinedFrame, scope: string | undefined): string | undefined =>
  scope !== undefined && safely(() => resolveScope(scope))?.some((outer) => contains(outer, element))
    ? undefined
    : scope;

export function observeFrames(realm: Realm, patches: Patches, host: Omit<Host, 'onLeft'>): void {
  function onLeft(frame: JoinedFrame, action: string | undefined): void {
    remove(frame);
    if (action === undefined) return;
    noteFrameLoad(frame.element, action);
    awaitFrame(frame.element, 'a frame that is navigating', action);
  }

  async function admit({ source, origin }: MessageEvent, envelope: Envelope): Promise<void> {
    const element = foreignFrames().find(({ contentWindow }) => contentWindow === source);
    if (!element || pass === undefined || envelope.pass !== pass || origin === 'null') return;
    const action = loaders.get(element);
    if (action !== undefined) awaitFrame(element, 'a frame that is joining', action);
    const knockedAt = native.now();
    if (!firstKnocks.has(element)) firstKnocks.set(element, knockedAt);
    const { JoinedFrame } = await loadExtras();
    // After a slow load the frame may have given up. If it has not, it knocks again.
    if (native.now() - knockedAt > KNOCK_EVERY_MS / 2 || frames.has(envelope.frame) || patches.signal.aborted) return;
    for (const earlier of frames.values()) if (earlier.element === element) remove(earlier);
    const frame = new JoinedFrame(envelope.frame, element, origin, action, { ...host, onLeft });
    loaders.delete(element);
    firstKnocks.delete(element);
    frames.set(frame.id, frame);
    frame.send({ type: 'welcome', pass });
    frame.tell('mocks', { mocks: currentMocks() });
    finishTask(awaited.get(element));
    requestLull();
  }

  patches.listen<MessageEvent>(realm, 'message', (event) => {
    const envelope = envelopeIn(event);
    if (!envelope) {
      const isFromFrame = [...frames.values()].some(({ element }) => element.contentWindow === event.source);
      if (isFromFrame) enterPeerMessage(event);
      return;
    }
    const frame = frames.get(envelope.frame);
    // In a frame, the rest is from its own embedder.
    if (!frame && envelope.pass === undefined && realm.parent !== realm.window) return;
    event.stopImmediatePropagation();
    // A frame that cannot be let in stays a declared blind spot.
    if (!frame) admit(event, envelope).catch(() => {});
    else if (frame.origin === event.origin && envelope.text) frame.receive(parseJson(envelope.text) as Inbound);
  });
  if (realm !== globalThis) return;
  patches.onStop(onMocksChange(() => frames.forEach((frame) => frame.tell('mocks', { mocks: currentMocks() }))));
  patches.onStop(() => frames.forEach(remove));
}
