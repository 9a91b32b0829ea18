// What a backend did under a page's requests: the exceptions that are faults, and the lines that explain a verdict.
import type { StoredEvent } from '../../schema/events.ts';
import { cut } from '../../schema/matching.ts';
import { groupBy } from '../lists.ts';
import type { Evidence, Exchange } from './evidence.ts';
import { isIncidental } from './requests.ts';

export type Note = StoredEvent<'backend.joined'>;

const MOST_LINES = 3;

/** The notes under requests that are the app's own and not background. */
export function notesByExchange(evidence: Evidence): Map<Exchange, Note[]> {
  const found = new Map<Exchange, Note[]>();
  for (const [request, notes] of groupBy(evidence.all('backend.joined'), ({ data }) => data.request)) {
    const exchange = evidence.exchanges.get(request);
    if (exchange && !exchange.start.background && !isIncidental(exchange, evidence.question.ignore))
      found.set(exchange, notes);
  }
  return found;
}

/**
 * An exception that nothing caught, that ended in a 500, or that is a programming error. Any other status of 400 or more
 * is the server's chosen answer to an error that it has handled.
 */
export function isBackendFault({ data }: Note, { end }: Exchange): boolean {
  const status = end?.status ?? 0;
  if (end?.cancelled) return false;
  if (data.kind === 'uncaught') return true;
  return status === 500 ? data.exception === true : status < 400 && Boolean(data.programmingError && data.source);
}

/** The backend's errors, an exception first. One that was thrown and then logged is one line. */
export function backendLines(evidence: Evidence, isProved: boolean): string[] | undefined {
  const notes = [...notesByExchange(evidence).values()]
    .flat()
    .map(({ data }) => data)
    .filter(({ kind, failed }) => (kind === 'request' ? failed && !isProved : kind !== 'answered' || !isProved))
    .sort((a, b) => Number(b.exception ?? false) - Number(a.exception ?? false));
  const lines = new Map<string, string>();
  for (const { text, source, exception } of notes) {
    const line = source ? `${cut(text, 240)} at ${source}` : cut(text, 240);
    const key = (exception && source) || line;
    if (!lines.has(key)) lines.set(key, line);
  }
  return lines.size > 0 ? [...lines.values()].slice(0, MOST_LINES) : undefined;
}
