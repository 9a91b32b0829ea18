// The only things that overturn a true claim; and what merely looks odd.
import type { StoredEvent } from '../../schema/events.ts';
import { cut, isRecord } from '../../schema/matching.ts';
import type { Leaf } from '../../schema/predicates.ts';
import { isBackendFault, notesByExchange } from './backend.ts';
import { wantedParts } from './claims.ts';
import type { Evidence, Exchange } from './evidence.ts';
import { findCrashes } from './processes.ts';
import { describeRequest, isIncidental, isRetryOf, isWrite, matchesRequest } from './requests.ts';

export interface Fault {
  reason: 'failed-write' | 'exception' | 'crash' | 'no-start';
  /** The event by which it is attributed; for a request, its start. */
  origin: StoredEvent;
  /** When it became known. */
  seq: number;
  observed: unknown;
  stack?: string;
  /** `path:line` in a backend, which maps its own stacks. */
  failedAt?: string;
  mocked?: boolean;
  /** A retry is under way. */
  mayHeal?: boolean;
}

function namesFailure(leaf: Leaf, exchange: Exchange): boolean {
  if (leaf.kind !== 'net' || matchesRequest(leaf, exchange) !== true) return false;
  if (leaf.ok === false || (leaf.status ?? 0) >= 400) return true;
  const { status = 0, error = '' } = exchange.end ?? {};
  const pattern = isRecord(leaf.responseMatches) ? leaf.responseMatches : {};
  const namesPayload =
    ['errors', 'error', 'ok', 'success'].some((key) => key in pattern) ||
    (leaf.bodyContains !== undefined && error.includes(leaf.bodyContains));
  return status < 400 && namesPayload;
}

/** zone.js replaces `Promise`, and logs what the browser would have reported as unhandled. */
const ZONE_REJECTION = /^Unhandled Promise rejection: /;

const namesError = (leaf: Leaf, text: string) =>
  leaf.kind === 'console' && leaf.contains !== undefined && text.includes(leaf.contains);

/** Faults of the action, or of unknown origin, in the order in which they began. */
export function findFaults(evidence: Evidence): Fault[] {
  if (evidence.question.mode === 'wait') return [];
  const { claim, ignore } = evidence.question;
  const named = [...evidence.earlierClaims, ...(claim ? [claim] : [])].flatMap((predicate) => wantedParts(predicate));
  const faults = findCrashes(evidence, named);
  if (evidence.actions.length === 0) return faults;
  const exchanges = [...evidence.exchanges.values()];

  const backendNotes = notesByExchange(evidence);

  for (const exchange of exchanges) {
    const { end, start, endSeq = 0 } = exchange;
    if (!end || end.cancelled || start.background) continue;
    const exception = backendNotes
      .get(exchange)
      ?.find((note) => isBackendFault(note, exchange) && !named.some((leaf) => namesError(leaf, note.data.text)));
    const isFailedWrite = end.ok === false && isWrite(exchange) && !isIncidental(exchange, ignore);
    if (!exception && !isFailedWrite) continue;
    const retries = exchanges.filter((later) => !later.start.background && isRetryOf(exchange, later));
    if (retries.some((retry) => retry.end?.ok) || named.some((leaf) => namesFailure(leaf, exchange))) continue;
    const mayHeal = retries.some((retry) => !retry.end && !retry.isLost);
    faults.push({
      reason: exception ? 'exception' : 'failed-write',
      origin: start,
      seq: exception?.seq ?? endSeq,
      failedAt: exception?.data.source,
      observed: describeRequest(exchange),
      stack: end.stack,
      mocked: end.mocked,
      mayHeal,
    });
    if (faults.length >= 100) break;
  }
  for (const event of evidence.all('storage.failed')) {
    const { stack, isHandled, ...observed } = event.data;
    if (isHandled && (evidence.lastCommits.get(observed.key) ?? 0) > event.seq) continue;
    faults.push({ reason: 'failed-write', origin: event, seq: event.seq, observed, stack });
  }
  for (const event of [
    ...evidence.all('error.uncaught'),
    ...evidence.all('console.logged').filter(({ data }) => data.programmingError || ZONE_REJECTION.test(data.text)),
  ]) {
    const { text, stack } = event.data;
    if (!named.some((leaf) => namesError(leaf, text)))
      faults.push({ reason: 'exception', origin: event, seq: event.seq, observed: { error: cut(text, 300) }, stack });
  }
  // In an assertion after an edit, the faults of the old code are no longer news.
  const from = evidence.question.mode === 'act' ? 0 : evidence.editedAt;
  return faults
    .filter(({ origin }) => !origin.background && origin.seq > from)
    .sort((a, b) => a.origin.seq - b.origin.seq);
}

const MOST_ODDITIES = 3;

export function findOddities(evidence: Evidence, alreadyShown: string): string[] {
  const isOwn = (event: StoredEvent) => !event.background && event.seq > evidence.editedAt;
  const failures = [...evidence.exchanges.values()]
    .filter(
      (exchange) =>
        exchange.end?.ok === false && isOwn(exchange.start) && !isIncidental(exchange, evidence.question.ignore),
    )
    .map(({ method, url, end }) => ({
      key: cut(url, 200),
      line: `${method} ${cut(url, 100)} ${end?.status ?? 'failed'}`,
    }));
  const errors = [
    ...evidence.all('error.uncaught'),
    ...evidence.all('console.logged').filter(({ data }) => data.level === 'error'),
  ]
    .filter(isOwn)
    .map(({ data }) => ({ key: data.text.slice(0, 100), line: `console.error: ${cut(data.text, 120)}` }));
  const dialogs = evidence
    .all('dialog.opened')
    .map(({ data }) => ({ key: '\0', line: `${data.kind} ${data.answer}: ${cut(data.message, 80)}` }));
  const popups = evidence.all('popup.opened').map(({ data }) => ({ key: '\0', line: `popup: ${cut(data.url, 100)}` }));
  const exits = evidence
    .all('process.exited')
    .map(({ data }) => ({ key: 'exit', line: `exited: ${data.signal ?? data.code}` }));
  const unshown = [...exits, ...failures, ...errors, ...dialogs, ...popups].filter(
    ({ key }) => !alreadyShown.includes(JSON.stringify(key).slice(1, -1)),
  );
  const lines = [...new Set(unshown.map(({ line }) => line))];
  return lines.length > MOST_ODDITIES
    ? [...lines.slice(0, MOST_ODDITIES), `and ${lines.length - MOST_ODDITIES} more`]
    : lines;
}
