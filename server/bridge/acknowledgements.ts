import type { Peer } from './session.ts';

const DELAY_MS = 25;

/** Acknowledges each document's latest event a moment later, so that no verdict shares the processor with it. */
export function acknowledgements(peer: Peer): (document: string, n: number) => void {
  const latest = new Map<string, number>();
  const send = () => {
    for (const [document, n] of latest) peer.send({ type: 'ack', document, n });
    latest.clear();
  };
  return (document, n) => {
    if (latest.size === 0) setTimeout(send, DELAY_MS).unref();
    latest.set(document, n);
  };
}
