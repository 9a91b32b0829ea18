// What the action has left open at a checkpoint.
import type { Evidence, Exchange } from './evidence.ts';
import { describeRequest, isIncidental, isWrite } from './requests.ts';

const sameness = ({ start, method, url, body, piece }: Exchange) => [start.cause, method, url, body, piece].join(' ');

/** A frame that ends on a network error cannot be told from one that was sent on to another origin. */
function unseenFrameWrite(evidence: Evidence): Exchange | undefined {
  if (evidence.actions.length === 0) return undefined;
  // The page's own navigation has been answered if a document came of it, though some browsers hide the status.
  const arrivedAt = evidence.all('page.opened').at(-1)?.seq ?? 0;
  return [...evidence.exchanges.values()].find((exchange) => {
    const { via, start, end } = exchange;
    if (via !== 'document' || start.seq < arrivedAt || !end || end.ok !== undefined || end.cancelled) return false;
    return (
      evidence.attributionOf(start) === 'caused' &&
      isWrite(exchange) &&
      !isIncidental(exchange, evidence.question.ignore)
    );
  });
}

export function unfinished(evidence: Evidence) {
  const { ignore } = evidence.question;
  const isAwaited = (id: string | undefined) => {
    const exchange = evidence.exchanges.get(id ?? '');
    return !exchange || !isIncidental(exchange, ignore);
  };
  const succeeded = new Set(
    [...evidence.exchanges.values()]
      .filter(
        (exchange) =>
          exchange.end?.ok && evidence.attributionOf(exchange.start) === 'caused' && exchange.method !== 'GET',
      )
      .map(sameness),
  );
  const writes = [...evidence.exchanges.values()].filter(
    (exchange) =>
      !exchange.end &&
      evidence.actions.length > 0 &&
      !exchange.start.background &&
      isWrite(exchange) &&
      isAwaited(exchange.id) &&
      // The turn of a poll, once the page no longer counts it as work.
      !succeeded.has(sameness(exchange)),
  );
  const own = writes.filter(({ start }) => evidence.attributionOf(start) === 'caused');
  const work = (evidence.checkpoint?.data.pending ?? []).filter(({ request }) => isAwaited(request));
  const show = (id: string | undefined) => evidence.exchanges.get(id ?? '');
  const shown = own.find(({ isLost }) => !isLost) ?? work.map(({ request }) => show(request)).find(Boolean);
  return {
    pending: shown ? describeRequest(shown) : work[0] && { pending: work[0].what },
    lost: own.find(({ isLost }) => isLost) ?? unseenFrameWrite(evidence),
    hasStrayWrite: writes.some(({ isLost }) => !isLost),
  };
}
