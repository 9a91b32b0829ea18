import { DEV_SERVER_URL, LIMITS, WORK_HORIZON_MS } from '../../schema/constants.ts';
import { currentCause, delayed, enter, isWork, newChain, spent, type Cause } from '../cause/cause.ts';
import { latestAction, likeOf } from '../cause/likeness.ts';
import { Rhythms } from '../cause/rhythms.ts';
import { finishTask, hold, startTask, type Task } from '../cause/work.ts';
import { native, safely } from '../native.ts';
import type { Patches, Realm } from '../patch.ts';
import { report } from '../report.ts';
import { toText } from '../values.ts';
import { sentText } from './bodies.ts';
import { absoluteUrl, beginRequest, shortUrl } from './request.ts';

/** How long a message that an action sent is waited on, though the server may owe no answer. */
const ANSWER_WAIT_MS = 250;

const likeOfMessage = (type: string, data: string) => likeOf(`${type} ${data.slice(0, 160)}`);

export function reportMessage(type: 'message.sent' | 'message.received', url: string, payload: unknown): void {
  const data = toText(payload, LIMITS.valueChars);
  report({ type, data: { url: shortUrl(url), data } }, likeOfMessage(type, data));
}

/** A connection is work until it opens, and live until it closes. */
function watchConnection(source: WebSocket | EventSource, what: string) {
  const opener = currentCause();
  // What arrives on a connection that an action opened descends from that action.
  const cause: Cause = spent(opener.chain.isAction ? opener : newChain('socket'));
  const opening = startTask({ cause: opener, what });
  const live = startTask({ cause, what });
  const end = () => [opening, live].forEach(finishTask);
  let hasOpened = false;
  let question: { task: Task; at: number } | undefined;
  const rhythms = new Rhythms();

  function onSend(): void {
    if (!isWork(currentCause())) return;
    finishTask(question?.task);
    question = { task: hold('an answer on a socket', ANSWER_WAIT_MS), at: native.now() };
  }

  /** What follows an action's message is its answer, unless it is the next of a feed. */
  function causeOf(like: string): Cause {
    if (question && !rhythms.isFeed(like)) {
      const { task, at } = question;
      const tookMs = native.now() - at;
      finishTask(task);
      if (tookMs < WORK_HORIZON_MS) return delayed(task.cause, tookMs);
      // A slow answer may have the words of the greeting, which the connection's own chain would take for routine.
      const { chain } = task.cause;
      if (chain === latestAction() && chain !== cause.chain && rhythms.isFirstSince(like, at))
        return newChain('socket');
    }
    const timed = rhythms.note(like);
    // Each message may start short work of its own, such as a render.
    return cause.chain.isAction ? cause : { ...cause, delayMs: 0, timed };
  }

  const onMessage = (event: Event) =>
    safely(() => {
      const data = toText((event as MessageEvent).data, LIMITS.valueChars);
      enter(causeOf(likeOfMessage('message.received', data)));
      reportMessage('message.received', source.url, (event as MessageEvent).data);
    });
  const onChange = () => {
    finishTask(opening);
    if (source.readyState === source.CLOSED) end();
    enter(hasOpened ? cause : opener);
    hasOpened = true;
  };
  const target: EventTarget = source;
  for (const type of ['open', 'error', 'close']) target.addEventListener(type, onChange);
  target.addEventListener('message', onMessage);
  return { onMessage, onSend, end };
}

export function observeMessages(realm: Realm, patches: Patches): void {
  const sockets = new WeakMap<WebSocket, ReturnType<typeof watchConnection>>();
  patches.construct(realm, 'WebSocket', (make, [, protocols]) => {
    const socket = make();
    if (/vite-(hmr|ping)/.test(String(protocols)) || DEV_SERVER_URL.test(socket.url)) return socket;
    sockets.set(socket, watchConnection(socket, 'a socket that is opening'));
    return socket;
  });
  patches.method(realm.WebSocket.prototype, 'send', (call, [data], socket) => {
    call();
    const connection = sockets.get(socket);
    if (connection) safely(() => (reportMessage('message.sent', socket.url, data), connection.onSend()));
  });

  const streams = new WeakMap<EventTarget, ReturnType<typeof watchConnection>>();
  patches.construct(realm, 'EventSource', (make) => {
    const stream = make();
    if (DEV_SERVER_URL.test(stream.url)) return stream;
    const connection = watchConnection(stream, 'an event stream that is opening');
    streams.set(stream, connection);
    // Named events reach only listeners for that name, so the SDK learns the names from the app.
    const listen = stream.addEventListener.bind(stream);
    const value = (...args: Parameters<typeof listen>) => {
      if (args[0] !== 'open' && args[0] !== 'error') listen(args[0], connection.onMessage);
      listen(...args);
    };
    return Object.defineProperty(stream, 'addEventListener', { value, configurable: true, writable: true });
  });
  patches.method(realm.EventSource?.prototype, 'close', (call, _args, stream) => (streams.get(stream)?.end(), call()));

  patches.method(realm.Navigator?.prototype, 'sendBeacon', (call, [url, body]) => {
    const isQueued = call();
    safely(() => {
      const request = beginRequest({
        method: 'POST',
        url: absoluteUrl(realm, url),
        via: 'beacon',
        body: sentText(body),
        oneWay: true,
      });
      request.end(isQueued ? {} : { ok: false, error: 'The browser did not queue the beacon' });
    });
    return isQueued;
  });
}
