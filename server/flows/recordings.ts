// A recording is two markers in the log.
import { DEV_SERVER_URL } from '../../schema/constants.ts';
import type { StoredEvent } from '../../schema/events.ts';
import type { Predicate } from '../../schema/predicates.ts';
import type { LogReader } from '../store/log-reader.ts';
import { isAnalyticsUrl } from '../verdicts/analytics.ts';
import type { SliceRange } from './slice.ts';

/** The latest recording, of this name and session if they are given. */
export function findRecording(log: LogReader, name?: string, session?: string): SliceRange | undefined {
  for (const start of log.readBack({ session, types: ['recording.started'] })) {
    if (name !== undefined && start.data.flow !== name) continue;
    const stops = [...log.read({ session: start.session, since: start.seq, types: ['recording.stopped'] })];
    return {
      session: start.session,
      since: start.seq,
      until: stops.find(({ data }) => data.flow === start.data.flow)?.seq,
    };
  }
  return undefined;
}

function claimFrom({ type, data }: StoredEvent): Predicate | undefined {
  if (type === 'signal.emitted') return { kind: 'signal', name: data.name };
  if (type === 'route.changed') return { kind: 'route', pathname: new URL(data.url).pathname };
  if (type !== 'request.started' || data.method === 'GET' || data.via === 'beacon' || DEV_SERVER_URL.test(data.url))
    return undefined;
  if (isAnalyticsUrl(data.url)) return undefined;
  return {
    kind: 'net',
    method: data.method,
    urlContains: data.url.replace(/\/\d+\b.*|\?.*/, '') || data.url,
    ok: true,
  };
}

/** Claims that would prove what each action was seen to cause, by the action's id. */
export function proposeClaims(log: LogReader, range: SliceRange): Map<string | undefined, Predicate[]> {
  const proposed = new Map<string | undefined, Predicate[]>();
  const types = ['action.started', 'signal.emitted', 'route.changed', 'request.started'] as const;
  let pathname: string | undefined;
  for (const event of log.read({ ...range, types })) {
    if (event.type === 'action.started') pathname = new URL(event.data.url).pathname;
    const claim = event.background ? undefined : claimFrom(event);
    if (!claim) continue;
    const earlier = proposed.get(event.cause) ?? [];
    // Only the last of several redirects holds at the end, and a route that stays as it was proves nothing.
    const kept = earlier.filter(({ kind }) => kind !== 'route' || claim.kind !== 'route');
    const isNews = !(claim.kind === 'route' && claim.pathname === pathname);
    proposed.set(event.cause, isNews && kept.length < 3 ? [...kept, claim] : kept);
  }
  return proposed;
}
