// The frame's side. It asks its own daemon which origins are the project's, and speaks to no other.
import { VERSION } from '../../schema/constants.ts';
import type { Knock, Outbound } from '../../schema/wire.ts';
import { randomId } from '../cause/cause.ts';
import { startRefsAt } from '../dom/refs.ts';
import { native, safely } from '../native.ts';
import type { Patches } from '../patch.ts';
import type { Socket } from '../transport/link.ts';
import { enterPeerMessage } from './peer-messages.ts';
import { envelopeIn, KNOCK_EVERY_MS, wrapEnvelope } from './protocol.ts';

/** The embedder may still be connecting. After this many knocks the frame becomes a session of its own. */
const MOST_KNOCKS = 30;
const REDIAL_MS = 500;
/** What a lost connection takes from that patience. */
const KNOCKS_PER_REDIAL = 3;

function socketTo(origin: string, frame: string): Socket {
  const send = (text: string) => parent.postMessage(wrapEnvelope({ frame, text }), origin);
  return { send, close() {}, bufferedAmount: 0, onopen: null, onmessage: null, onclose: null };
}

/** Calls `connect` once: with a socket to the embedder if that is a page of the same daemon, and else with none. */
export function findEmbedder(patches: Patches, dial: () => WebSocket, connect: (embedder?: Socket) => void): void {
  const frame = randomId(20);
  let daemon: WebSocket;
  let trusted: string[] = [];
  let embedder: { origin: string; socket: Socket } | undefined;
  let knocks = 0;
  let isDecided = false;

  function decide(): void {
    isDecided = true;
    // While it stays open, the daemon vouches for this frame to the frames inside it.
    if (!embedder) daemon.close();
    connect(embedder?.socket);
    embedder?.socket.onopen?.(new Event('open'));
  }

  function knock(): void {
    if (isDecided || patches.signal.aborted || daemon.readyState !== daemon.OPEN) return;
    if (++knocks > MOST_KNOCKS) return decide();
    daemon.send(JSON.stringify({ type: 'knock', version: VERSION, origin: location.origin } satisfies Knock));
  }

  function onAnswer(answer: Outbound): void {
    if (answer.type !== 'vouch' || isDecided) return;
    startRefsAt(answer.firstRef);
    const actual = safely(() => location.ancestorOrigins[0]);
    trusted = answer.origins.filter((origin) => origin === (actual ?? origin));
    // The browser delivers each only if the embedder has that origin.
    for (const origin of trusted) parent.postMessage(wrapEnvelope({ frame, pass: answer.pass }), origin);
    native.setTimeout(knock, KNOCK_EVERY_MS);
  }

  function open(): void {
    if (isDecided || patches.signal.aborted) return;
    daemon = dial();
    daemon.onopen = knock;
    daemon.onmessage = ({ data }) => onAnswer(JSON.parse(String(data)) as Outbound);
    // The frame's own link tells the user why a daemon refuses it or cannot be reached.
    daemon.onclose = () => {
      if (isDecided) return;
      knocks += KNOCKS_PER_REDIAL;
      if (knocks > MOST_KNOCKS) decide();
      else native.setTimeout(open, REDIAL_MS);
    };
  }

  patches.listen<MessageEvent>(window, 'message', (event) => {
    const envelope = envelopeIn(event);
    if (!envelope && event.origin === embedder?.origin) enterPeerMessage(event);
    if (envelope?.frame !== frame || !trusted.includes(event.origin)) return;
    event.stopImmediatePropagation();
    if (!isDecided) {
      trusted = [event.origin];
      embedder = { origin: event.origin, socket: socketTo(event.origin, frame) };
      decide();
    }
    embedder?.socket.onmessage?.(new MessageEvent('message', { data: envelope.text }));
  });
  patches.onStop(() => daemon.close());
  open();
}
