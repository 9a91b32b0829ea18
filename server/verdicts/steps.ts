// Performs actions and judges them. The tools and flow replays both come through here.
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, isAbsolute, relative, resolve } from 'node:path';
import { lookup } from 'mrmime';
import type { Action, UploadFile } from '../../schema/actions.ts';
import type { CommandResult, WindowSpec } from '../../schema/commands.ts';
import { LIMITS } from '../../schema/constants.ts';
import type { Predicate } from '../../schema/predicates.ts';
import { UserError } from '../../schema/user-error.ts';
import { newId, Refused, type Session } from '../bridge/session.ts';
import { playGesture } from '../browser/native-input.ts';
import { requirePage } from '../browser/pages.ts';
import type { Services } from '../daemon/services.ts';
import { LiveWindow, type Asked, type Ruled } from './live-window.ts';

/** With no `url`, a reload. */
export type Navigation = { action: 'navigate'; url?: string };
export type Step = (Action | Navigation) & { until?: Predicate };

export interface Driver {
  services: Services;
  session: Session;
  timeoutMs: number;
  /** How long a navigation's document may take to connect before its timeout starts to run. */
  arrivalMs?: number;
  skipsUnclaimed?: Asked['skipsUnclaimed'];
  signal?: AbortSignal;
  /** Gives a step of a journey its final target and arguments, once the steps before it have settled. */
  resolve?(step: Step, index: number): Promise<Step>;
}

export interface Performed extends CommandResult<'act'> {
  id: string;
  /** The position just before the action. */
  since: number;
}

const TARGET_WAIT_MS = 3000;
const MOST_UPLOAD_BYTES = LIMITS.messageBytes / 2;

function readUpload(root: string, { args: { path, name, type } = {} }: Action): UploadFile | undefined {
  if (path === undefined) return undefined;
  const size = statSync(resolve(root, path), { throwIfNoEntry: false });
  const inside = size?.isFile() ? relative(root, realpathSync(resolve(root, path))) : '..';
  if (/^\.\.([\\/]|$)|^\.reticle[\\/](?!visual)/.test(inside) || isAbsolute(inside))
    throw new UserError("An upload's path must name a file inside the project.");
  if (Number(size?.size) > MOST_UPLOAD_BYTES)
    throw new UserError(`An upload may be at most ${MOST_UPLOAD_BYTES / 2 ** 20} MB.`);
  return {
    name: name ?? basename(path),
    type: type ?? lookup(path) ?? 'application/octet-stream',
    base64: readFileSync(resolve(root, inside), 'base64'),
  };
}

/** Has the page perform one step, with these windows opened just before it. */
export async function perform(
  { services, session, timeoutMs, arrivalMs = 0, signal }: Driver,
  { until: _until, ...step }: Step,
  windows: WindowSpec[] = [],
): Promise<Performed> {
  signal?.throwIfAborted();
  services.people.refuseWhileHeld(session.id);
  const isNative = step.action !== 'navigate' && step.args?.native;
  const page = isNative ? await requirePage(services, session, 'Native input') : undefined;
  const id = newId();
  const waitMs = Math.min(timeoutMs, TARGET_WAIT_MS);
  const head = services.log.head;
  const sinceOf = () => {
    for (const { seq, type, data } of services.log.read({ session: session.id, since: head }))
      if (type === 'action.started' && data.id === id) return seq;
    return undefined;
  };
  const { document } = session;
  const sending =
    step.action === 'navigate'
      ? session.send('navigate', { id, windows, url: step.url })
      : session.send(
          'act',
          { id, windows, step, waitMs, updateWaitMs: timeoutMs, file: readUpload(services.root, step) },
          15_000 + timeoutMs + (step.args?.holdMs ?? 0),
        );
  const result = await sending.catch((error: unknown) => {
    // The action began and its page went away. The verdict says so.
    if (error instanceof Refused && error.code === 'gone' && sinceOf() !== undefined) return {};
    throw error;
  });
  if (page && step.action !== 'navigate' && 'gesture' in result && result.gesture)
    await playGesture(page, step, result.gesture).finally(() => void session.send('endGesture', {}).catch(() => {}));
  if ('isLeaving' in result && result.isLeaving)
    await services.sessions.waitFor(() => session.document !== document || undefined, arrivalMs);
  return { ...result, id, since: (sinceOf() ?? head + 1) - 1 };
}

/** Performs a step and waits for its work. The judgement is not recorded. */
export async function performAndSettle(driver: Driver, step: Step): Promise<Performed & Ruled> {
  const { services, session, timeoutMs, signal } = driver;
  const window = new LiveWindow(services, session, undefined);
  const done = await perform(driver, step, [window.spec(timeoutMs)]);
  const asked = { mode: 'act', since: done.since, patient: false, isRecorded: false, timeoutMs, signal } as const;
  return { ...done, ...(await window.decide({ ...asked, actions: [done.id] })) };
}

export interface Journey extends Ruled {
  performed: Performed[];
  /** The index of the step that ended it early. */
  stalledAt?: number;
}

/**
 * Each step settles before the next, and one whose own claim is not proved ends the journey.
 * `claim` is judged over all of the steps.
 */
export async function performAndJudge(driver: Driver, steps: Step[], claim?: Predicate): Promise<Journey> {
  const { services, session, timeoutMs, signal, skipsUnclaimed } = driver;
  const asking = { mode: 'act', patient: true, timeoutMs, signal, skipsUnclaimed } as const;
  const [only] = steps;
  const isOneClaim = steps.length === 1 && !(claim && only?.until);
  const whole = new LiveWindow(services, session, isOneClaim ? (claim ?? only?.until) : claim);
  const performed: Performed[] = [];
  let proved: Ruled | undefined;

  try {
    for (const [index, step] of steps.entries()) {
      const isLeftToWhole = index === steps.length - 1 && (isOneClaim || !step.until);
      const own = isLeftToWhole ? undefined : new LiveWindow(services, session, step.until);
      const windows = [
        ...(index === 0 ? [whole.spec(timeoutMs * steps.length)] : []),
        ...(own ? [own.spec(timeoutMs)] : []),
      ];
      const done = await perform(driver, (await driver.resolve?.(step, index)) ?? step, windows).catch(
        (error: unknown) => {
          if (error instanceof UserError && steps.length > 1)
            error.message = `Step ${index} (counting from 0) was not performed; those before it were. ${error.message}`;
          throw error;
        },
      );
      performed.push(done);
      const ruled = await own?.decide({
        ...asking,
        since: done.since,
        actions: [done.id],
        isRecorded: Boolean(step.until ?? done.blocked),
      });
      if (ruled && (done.blocked || (step.until && ruled.verdict.verified !== 'yes')))
        return { ...ruled, performed, stalledAt: index };
      if (step.until) proved = ruled;
    }
    const since = performed[0]?.since ?? 0;
    const isSummary = proved !== undefined && !claim;
    const ruled = await whole.decide({
      ...asking,
      since,
      actions: performed.map(({ id }) => id),
      isRecorded: !isSummary,
    });
    // With no claim over the whole, the steps' own claims stand unless it found something against them.
    if (proved && ruled.reason === 'unclaimed') return { ...proved, verdict: { ...proved.verdict, since }, performed };
    return { ...ruled, performed };
  } finally {
    whole.close();
  }
}

/** Where a session's current story starts: its last action, or a later page load that no action caused. */
export function latestStart({ log }: Services, session: Session): number {
  const [action] = log.latest(session.id, 'action.started');
  const load = log.latest(session.id, 'page.opened', 10).find(({ cause }) => cause?.startsWith('load-'));
  return Math.max(action?.seq ?? 1, load?.seq ?? 1) - 1;
}

/** Judges a claim with no new action. */
export async function assertClaim(
  driver: Driver,
  claim: Predicate,
  how: { mode: 'assert' | 'wait'; since?: number; patient: boolean },
): Promise<Ruled> {
  const { services, session, timeoutMs, signal } = driver;
  const since = how.since ?? latestStart(services, session);
  const actions = services.log.latest(session.id, 'action.started', LIMITS.steps).filter(({ seq }) => seq > since);
  const window = new LiveWindow(services, session, claim);
  await session.send(
    'openWindow',
    window.spec(
      timeoutMs,
      actions.map(({ data }) => data.id),
    ),
  );
  return window.decide({ ...how, since, timeoutMs, signal, isRecorded: how.mode === 'assert' });
}
