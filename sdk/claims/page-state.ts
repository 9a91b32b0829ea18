// What a checkpoint says of the page and of the frames that have joined it.
import type { WindowSpec } from '../../schema/commands.ts';
import type { EventData } from '../../schema/events.ts';
import { liveTasks, unfinishedWork } from '../cause/work.ts';
import { native } from '../native.ts';
import { pageUrl } from '../observers/route.ts';
import { blindSpots } from './blind-spots.ts';
import { buildStatus } from './build.ts';
import { isLive } from './liveness.ts';

export type PageState = Omit<EventData<'page.checked'>, 'window' | 'quietMs' | 'last'>;
export type FrameState = Omit<PageState, 'url'>;

const MOST_PENDING = 50;

export function pendingWork({ actions }: WindowSpec): PageState['pending'] {
  const pending = unfinishedWork((chain) => actions.includes(chain.id)).map(({ what, request }) => ({ what, request }));
  return buildStatus().state === 'updating' ? [{ what: 'a hot update' }, ...pending] : pending;
}

/** Whether a timer that a failed write led to will fire in time to try again. */
const mayRetry = ({ actions }: WindowSpec, endsAt: number) =>
  [...liveTasks()].some(
    ({ cause: { chain, afterFailure, borrowed }, dueAt = Infinity }) =>
      afterFailure && borrowed !== 'timer' && dueAt < endsAt && actions.includes(chain.id),
  );

export function pageState(
  { spec, endsAt }: { spec: WindowSpec; endsAt: number },
  frames: FrameState[],
  isLoading: boolean,
): PageState {
  const pending = [...pendingWork(spec), ...frames.flatMap((frame) => frame.pending)];
  const blind = [...new Set([...blindSpots(), ...frames.flatMap((frame) => frame.blind ?? [])])];
  const build = frames.find((frame) => frame.build)?.build ?? buildStatus();
  const isIdle =
    pending.length === 0 && blind.length === 0 && !isLive(endsAt - native.now()) && frames.every(({ idle }) => idle);
  return {
    url: pageUrl(),
    // Requests go last, so that a cut never hides the other work: the daemon does not wait for every request.
    pending: pending.toSorted((a, b) => Number(Boolean(a.request)) - Number(Boolean(b.request))).slice(0, MOST_PENDING),
    idle: isIdle || undefined,
    loading: isLoading || frames.some(({ loading }) => loading) || undefined,
    retrying: mayRetry(spec, endsAt) || frames.some(({ retrying }) => retrying) || undefined,
    blind: blind.length > 0 ? blind : undefined,
    build: build.state === 'failed' ? build : undefined,
  };
}
