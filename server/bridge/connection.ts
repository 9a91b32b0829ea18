// One subject's socket. A subject may report, and answer commands; it can call nothing.
import type { WebSocket } from 'ws';
import { CLOSE_MALFORMED, CLOSE_REFUSED, LIMITS, VERSION } from '../../schema/constants.ts';
import { reportedEvents } from '../../schema/events.ts';
import { parseJson } from '../../schema/matching.ts';
import { messageOf, UserError } from '../../schema/user-error.ts';
import { conforms } from '../../schema/validation.ts';
import { Inbound, type Batch } from '../../schema/wire.ts';
import { explainFailure } from '../daemon/failures.ts';
import type { Services } from '../daemon/services.ts';
import { acknowledgements } from './acknowledgements.ts';
import type { EditBarrier } from './edit-barrier.ts';
import { eventAllowance } from './rate-limit.ts';
import type { Peer, Session } from './session.ts';

const CLOSE_RETRY = 1011;
const GOING_AWAY = 1001;
const HELLO_WAIT_MS = 60_000;
const EXPECTED_BACK_MS = { navigating: 5000, dropped: 1200, left: 0 };

class Malformed extends Error {}

/** How edits reach the subject, where no plugin of ours brings them. */
interface Wiring {
  barrier?: EditBarrier;
  hasOnlyTag: boolean;
}

function checkVersion(version: unknown): void {
  if (typeof version !== 'string' || version === VERSION) return;
  const isOlder = version.localeCompare(VERSION, 'en', { numeric: true }) < 0;
  const fix = isOlder ? 'Restart the dev server and reload.' : 'Run `reticle stop`.';
  throw new UserError(`The SDK is version ${version.slice(0, 16)} and the daemon ${VERSION}. ${fix}`);
}

function checkEvents({ events }: Batch): void {
  for (const { type, data } of events) {
    if (!Object.hasOwn(reportedEvents, type) || !conforms(reportedEvents[type], data))
      throw new Malformed(`bad event of type ${type.slice(0, 40)}`);
  }
}

export function serveConnection(socket: WebSocket, services: Services, { barrier, hasOnlyTag }: Wiring): void {
  const { sessions, log, redactor, refusals, framePasses, stalePages } = services;
  const isWithinRate = eventAllowance();
  const direct: Peer = { send: (message) => socket.send(JSON.stringify(message)), close: () => socket.close() };
  const peer = barrier?.(direct) ?? direct;
  const acknowledge = acknowledgements(peer);
  const helloTimer = setTimeout(() => socket.close(CLOSE_RETRY, 'no hello'), HELLO_WAIT_MS).unref();
  let session: Session | undefined;
  let departure: keyof typeof EXPECTED_BACK_MS | undefined;

  function receive(message: unknown): void {
    // Before validation: another version's hello may have another shape.
    if (!session) checkVersion((message as { version?: unknown } | undefined)?.version);
    if (!conforms(Inbound, message)) throw new Malformed('not a known message');
    if (message.type === 'hello') {
      if (session) throw new Malformed('a second hello');
      clearTimeout(helloTimer);
      session = sessions.attach(peer, { ...message, status: redactor.redact(message.status) });
      if (hasOnlyTag) stalePages.noteConnection(session);
      framePasses.forget(peer);
      peer.send({ type: 'welcome', pass: framePasses.pass });
      return;
    }
    if (message.type === 'knock') {
      clearTimeout(helloTimer);
      return peer.send(framePasses.vouch(peer, message.origin));
    }
    if (!session) throw new Malformed('no hello');
    session.lastSeenAt = Date.now();
    if (message.type === 'status') session.status = redactor.redact(message.status);
    else if (message.type === 'secrets') {
      if (message.rules) redactor.addRules(message.rules);
      redactor.learn(...message.values);
    } else if (message.type === 'reply') session.receive(redactor.redact(message));
    else {
      if (!isWithinRate(message.events.length))
        return socket.close(CLOSE_RETRY, `At most ${LIMITS.eventsPerSecond} events a second are taken.`);
      checkEvents(message);
      log.appendReported(session.id, message.document, message.events);
      const last = message.events.at(-1);
      if (last) acknowledge(message.document, last.n);
      const left =
        message.document === session.document ? message.events.find((event) => event.type === 'page.left') : undefined;
      if (left) departure = left.data.navigating ? 'navigating' : 'left';
    }
  }

  socket.on('message', (bytes: Buffer) => {
    if (socket.readyState !== socket.OPEN) return;
    try {
      receive(parseJson(bytes.toString()));
    } catch (error) {
      const code =
        error instanceof UserError ? CLOSE_REFUSED : error instanceof Malformed ? CLOSE_MALFORMED : CLOSE_RETRY;
      if (error instanceof UserError) refusals.note(error.message);
      else if (code === CLOSE_RETRY) explainFailure(services, error);
      // A close frame holds 123 bytes of reason.
      socket.close(
        code,
        messageOf(error)
          .replace(/[^ -~]/g, '?')
          .slice(0, 120),
      );
    }
  });
  socket.on('close', (code) => {
    clearTimeout(helloTimer);
    framePasses.forget(peer);
    if (session)
      sessions.detach(session, peer, EXPECTED_BACK_MS[departure ?? (code === GOING_AWAY ? 'left' : 'dropped')]);
  });
}
