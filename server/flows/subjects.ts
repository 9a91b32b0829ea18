// How a flow's subject is opened: a fresh tab, a program, or the window that is there already.
import type { Mock } from '../../schema/conditions.ts';
import type { FlowStart, FlowStep } from '../../schema/flows.ts';
import type { Predicate } from '../../schema/predicates.ts';
import { UserError } from '../../schema/user-error.ts';
import type { Session } from '../bridge/session.ts';
import { applyClock, applyMocks } from '../browser/conditions.ts';
import { openTab, type StorageState, type TabOptions } from '../browser/tabs.ts';
import type { Services } from '../daemon/services.ts';
import { openTerminal } from '../terminals/terminals.ts';
import type { Ruled } from '../verdicts/live-window.ts';
import { assertClaim, performAndJudge } from '../verdicts/steps.ts';
import { groupsOf } from './claims.ts';

/** A dev server may compile a page, and bundle its dependencies, on the first visit. */
export const REPLAY_ARRIVAL_MS = 60_000;

/** Cookies and storage. Playwright's own state leaves out the tab's session storage. */
export interface BrowserState {
  storageState?: StorageState;
  sessionStorage?: [string, string][];
}

export interface Subject {
  session: Session;
  /** The position before its first event. */
  since: number;
  /** The judgement of its start. */
  load: Ruled;
  /** The id of the action that loaded its first page. */
  loadAction?: string;
  /** Every URL that it has asked for, where that can be told. */
  requested?: Set<string>;
  /** Its cookies and storage, for the flows that start from this one. */
  state?(): Promise<BrowserState>;
  close(): Promise<void>;
}

export interface Opening extends Pick<TabOptions, 'mocks' | 'viewport' | 'signal'> {
  state?: BrowserState;
  start: FlowStart;
  /** Where the app is served. */
  url(): Promise<string>;
  /** The desktop window to replay in. */
  window?: Session;
  /** What a program starts with. */
  env: NodeJS.ProcessEnv;
  claim?: Predicate;
  timeoutMs: number;
}

async function openPage(services: Services, opening: Opening): Promise<Subject> {
  const { start, url, window: _window, env: _env, state, ...options } = opening;
  const requested = new Set<string>();
  let seeding: { dispose(): Promise<void> } | undefined;
  const { session, page, context, load, close } = await openTab(services, {
    ...options,
    url: new URL(await url()).origin + start.path,
    storageState: state?.storageState,
    arrivalMs: REPLAY_ARRIVAL_MS,
    skipsUnclaimed: true,
    async prepare(opened) {
      opened.on('request', (request) => requested.add(request.url()));
      if (!state?.sessionStorage?.length) return;
      const entries = JSON.stringify(state.sessionStorage);
      seeding = await opened.addInitScript(
        `if (window === top) for (const [key, value] of ${entries}) sessionStorage.setItem(key, value);`,
      );
    },
  });
  // For the first document only, or signing out would be undone by the next.
  await seeding?.dispose().catch(() => {});
  const stateNow = async () => ({
    storageState: await context.storageState({ indexedDB: true }),
    sessionStorage: await page.evaluate<[string, string][]>('Object.entries(sessionStorage)'),
  });
  return { session, since: load.verdict.since, load, loadAction: load.actionId, requested, close, state: stateNow };
}

async function openProgram(services: Services, command: string, { env, timeoutMs, signal }: Opening): Promise<Subject> {
  const { session, since, close } = await openTerminal(services, command, env);
  const how = { mode: 'wait', since, patient: false } as const;
  const load = await assertClaim({ services, session, timeoutMs, signal }, { kind: 'settled' }, how).catch(
    async (error: unknown) => {
      await close();
      throw error;
    },
  );
  return { session, since, load, close };
}

/** Mocks and a frozen clock last across a reload, and the window is shared with the agent and with other flows. */
async function resetConditions(services: Services, session: Session, mocks: Mock[]): Promise<void> {
  await applyMocks(services, session, mocks);
  if (session.status.clockFrozen) await applyClock(services, session, { reset: true });
}

async function reloadWindow(
  services: Services,
  { start, window, claim, timeoutMs, signal }: Opening,
): Promise<Subject> {
  const session = window ?? (await services.sessions.subjects(3000)).find(({ kind }) => kind === 'desktop');
  if (!session)
    throw new UserError("This flow runs in the desktop app's window, and none is connected. Start the app.");
  const driver = { services, session, timeoutMs, signal, arrivalMs: REPLAY_ARRIVAL_MS, skipsUnclaimed: true };
  const agentsMocks = session.mocks;
  await resetConditions(services, session, []);
  const here = new URL(session.status.url);
  // A packaged app's path says where it is installed, so only the query and fragment carry over.
  const url = here.protocol === 'file:' ? here.pathname + (start.path ?? '').replace(/^[^?#]*/, '') : start.path;
  const isOnlyFragment =
    url?.includes('#') && url.split('#')[0] === here.pathname + here.search && !url.endsWith(here.hash || ' ');
  if (isOnlyFragment) await performAndJudge(driver, [{ action: 'navigate', url }]);
  const load = await performAndJudge(driver, [{ action: 'navigate', url: isOnlyFragment ? undefined : url }], claim);
  // The window may have gone by then.
  const close = () => resetConditions(services, session, agentsMocks).catch(() => {});
  return { session, since: load.verdict.since, load, loadAction: load.performed[0]?.id, close };
}

export function openSubject(services: Services, opening: Opening): Promise<Subject> {
  const { command, desktop } = opening.start;
  if (command !== undefined) return openProgram(services, command, opening);
  return desktop ? reloadWindow(services, opening) : openPage(services, opening);
}

/** The index of a first action that only loads the start page. Opening the subject performs it, under the conditions before it. */
export function openingStepOf({ path, desktop }: FlowStart, steps: FlowStep[]): number {
  const index = steps.findIndex((step) => desktop || !('mocks' in step || 'viewport' in step));
  const step = steps[index];
  const loadsStart = step && 'action' in step && step.action === 'navigate' && step.url === path;
  return loadsStart && !groupsOf(steps).has(index) ? index : -1;
}
