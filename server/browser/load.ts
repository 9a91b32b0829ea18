// A page load that the driven browser starts. It enters the log as a `navigate` action, and is judged like any other.
import type { BrowserContext, Page } from 'playwright-core';
import type { Mock } from '../../schema/conditions.ts';
import { DEFAULT_TIMEOUT_MS } from '../../schema/constants.ts';
import type { Predicate } from '../../schema/predicates.ts';
import { UserError } from '../../schema/user-error.ts';
import { newId, type Session } from '../bridge/session.ts';
import { sessionIdOf } from '../bridge/session-id.ts';
import type { Services } from '../daemon/services.ts';
import { LiveWindow, type Asked, type Ruled } from '../verdicts/live-window.ts';
import { partsOf } from '../verdicts/parse-claim.ts';
import { briefly } from './browsers.ts';

/** A dev server may compile a page on its first visit. */
export const ARRIVAL_MS = 15_000;
/** How long after its `load` event a page may take to start the SDK. */
const SDK_START_MS = 3000;
const DEPARTURE_MS = 3000;

export interface Load {
  url: string;
  /** Judged over the page load. */
  claim?: Predicate;
  timeoutMs?: number;
  /** How long the page may take to connect, before `timeoutMs` starts to run. */
  arrivalMs?: number;
  /** In force from the page's first request. */
  mocks?: Mock[];
  frozenAt?: number;
  skipsUnclaimed?: Asked['skipsUnclaimed'];
  signal?: AbortSignal;
}

export interface Loaded extends Ruled {
  /** The id of the `navigate` action. */
  actionId: string;
}

export function webUrl(given: string): URL {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new UserError('A driven tab needs a full http or https URL, such as http://localhost:5173/.');
}

/** Gives each new document these parcels (see `sdk/transport/handoff.ts`), unless the one before it left its own. */
export const handOver = (page: Page, parcels: object) =>
  page.addInitScript(
    `if (window === top) globalThis.__reticleHandoff = JSON.parse(${JSON.stringify(JSON.stringify(parcels))});`,
  );

/** Gives each popup a key that names the session it was opened from. */
export const markPopups = (context: BrowserContext, opener: string) =>
  context.addInitScript(
    `if (window === top) globalThis.__reticleHandoff ??= { key: '${opener}.' + crypto.getRandomValues(new Uint32Array(4)).join('.') };`,
  );

async function arrive({ sessions }: Services, page: Page, id: string, load: Load): Promise<Session> {
  const { url, arrivalMs = ARRIVAL_MS, signal } = load;
  const before = sessions.get(id)?.document;
  let failure: UserError | undefined;
  let isOver = false;
  const noSdk = new UserError('The page did not connect: it does not run the SDK. Run `reticle doctor` to see why.');
  void page.goto(url, { timeout: 0 }).then(
    async () => {
      if (isOver) return;
      await page.waitForFunction('globalThis.__reticle?.runtime', null, { timeout: SDK_START_MS }).catch(() => {
        failure = noSdk;
      });
    },
    (error: unknown) => {
      // A page that redirects by script cuts its own load short.
      if (/interrupted by another navigation/.test(briefly(error))) return;
      failure = page.isClosed()
        ? new UserError('The browser closed or crashed while the page was loading. Try again.')
        : new UserError('The page could not be loaded. Is its server running?', briefly(error));
    },
  );
  const found = await sessions.waitFor(() => {
    signal?.throwIfAborted();
    const session = sessions.get(id);
    return session?.isConnected && session.document !== before ? session : failure;
  }, arrivalMs);
  isOver = true;
  if (found && !(found instanceof UserError)) return found;
  // The page before it is on its way out, and the next call must not be sent there.
  if (found) await sessions.waitFor(() => !sessions.get(id)?.isConnected || undefined, DEPARTURE_MS);
  throw found ?? new UserError(`The page did not connect in ${arrivalMs} ms. Run \`reticle doctor\` to see why.`);
}

export async function loadAndJudge(
  services: Services,
  { page, key }: { page: Page; key: string },
  load: Load,
): Promise<Loaded & { session: Session }> {
  const { claim, mocks, frozenAt, signal, skipsUnclaimed, timeoutMs = DEFAULT_TIMEOUT_MS } = load;
  const { href, pathname, search } = webUrl(load.url);
  const [id, actionId, requestId, windowId] = [sessionIdOf(key), newId(), newId(), newId()];
  const stamp = { at: Date.now(), cause: actionId };
  const parcels = {
    key,
    load: actionId,
    mocks,
    clock: frozenAt,
    lastAction: actionId,
    departure: { action: actionId, request: { id: requestId, startedAt: stamp.at }, recurring: [], timerDelays: [] },
    windows: [{ id: windowId, parts: partsOf(claim), actions: [actionId], timeoutMs }],
  };
  const script = await handOver(page, parcels);
  const from = services.sessions.get(id)?.status.url ?? href;
  const [started] = services.log.appendReported(id, actionId, [
    { ...stamp, n: 1, type: 'action.started', data: { id: actionId, action: 'navigate', url: from, to: href } },
    {
      ...stamp,
      n: 2,
      type: 'request.started',
      data: { id: requestId, method: 'GET', url: pathname + search, via: 'document' },
    },
  ]);
  const session = await arrive(services, page, id, load).finally(() => script.dispose().catch(() => {}));
  Object.assign(session, { mocks: mocks ?? [], frozenAt });
  const ruled = await new LiveWindow(services, session, claim, windowId).decide({
    mode: 'act',
    patient: true,
    since: (started?.seq ?? 1) - 1,
    actions: [actionId],
    isRecorded: true,
    skipsUnclaimed,
    timeoutMs,
    signal,
  });
  return { ...ruled, session, actionId };
}
