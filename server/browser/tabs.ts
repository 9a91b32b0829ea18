// Tabs of the driven browser, each in a context of its own.
import { randomBytes } from 'node:crypto';
import type { BrowserContext, BrowserContextOptions, Page } from 'playwright-core';
import type { Viewport } from '../../schema/conditions.ts';
import { UserError } from '../../schema/user-error.ts';
import { newId, type Session } from '../bridge/session.ts';
import { sessionIdOf } from '../bridge/session-id.ts';
import type { Services } from '../daemon/services.ts';
import { closeWhenAbandoned } from './abandonment.ts';
import { briefly, closeQuietly } from './browsers.ts';
import { handOver, loadAndJudge, markPopups, webUrl, type Load, type Loaded } from './load.ts';

const MOST_TABS = 32;

export type StorageState = Exclude<BrowserContextOptions['storageState'], string>;

export interface TabOptions extends Load {
  /** Cookies and storage to start with: what `context.storageState()` gave. */
  storageState?: StorageState;
  viewport?: Viewport;
  /** The agent whose calls go here when they name no session. The tab closes when that agent leaves. */
  owner?: string;
  /** Any agent's calls may go here, as to a person's tab. With neither this nor `owner`, only calls that name it do. */
  isShared?: boolean;
  headed?: boolean;
  /** Runs before the first request. */
  prepare?(context: BrowserContext): unknown;
}

export interface DrivenTab {
  /** Its latest. A session is forgotten while its tab shows a page without the SDK, and then begins again. */
  session: Session;
  page: Page;
  context: BrowserContext;
  /** The judgement of the first page load. */
  load: Loaded;
  /** Loads a URL of any origin, under the same session id, mocks and clock. */
  visit(load: Load): Promise<Loaded>;
  close(): Promise<void>;
}

const tabs = new Map<string, DrivenTab | undefined>();

export const drivenTabOf = ({ id }: Pick<Session, 'id'>): DrivenTab | undefined => tabs.get(id);

/** The open tab that a call is meant for, if the page that it shows has not connected. */
export function strandedTab({ sessions }: Services, sessionId: string | undefined, agent: string | undefined) {
  const isMeant = (id: string) =>
    sessionId === undefined ? sessions.ownerOf(id) === sessions.holderOf(agent) : id === sessionId;
  return [...tabs].findLast(([id, tab]) => tab && isMeant(id) && !sessions.get(id)?.isConnected)?.[1];
}

export async function openTab(services: Services, options: TabOptions): Promise<DrivenTab> {
  const { sessions, browsers } = services;
  const { storageState, headed, viewport, owner, isShared } = options;
  webUrl(options.url);
  if (tabs.size >= MOST_TABS) throw new UserError(`At most ${MOST_TABS} driven tabs may be open. Release one first.`);
  const key = randomBytes(24).toString('base64url');
  const id = sessionIdOf(key);
  const teardowns: (() => unknown)[] = [() => tabs.delete(id), () => sessions.reserve(id, undefined)];
  tabs.set(id, undefined);
  sessions.reserve(id, isShared ? undefined : (owner ?? newId()));

  let closing: Promise<void> | undefined;
  async function tearDown(): Promise<void> {
    for (const teardown of teardowns.toReversed()) await teardown();
  }
  const close = () => (closing ??= tearDown());

  try {
    const { newPage, giveBack } = await browsers.borrow({ headed });
    teardowns.push(giveBack, () => sessions.endTab(id));
    const page = await newPage().catch((error: unknown) => {
      throw new UserError('The browser could not open a tab.', briefly(error));
    });
    const context = page.context();
    teardowns.push(() => closeQuietly(context));
    page.once('close', () => void close()).once('crash', () => void close());
    if (viewport) await page.setViewportSize(viewport);
    if (storageState)
      await context.setStorageState(storageState).catch((error: unknown) => {
        throw new UserError('The browser could not read storageState.', briefly(error));
      });
    await options.prepare?.(context);
    await Promise.all([handOver(page, { key }), markPopups(context, id)]);

    teardowns.push(closeWhenAbandoned(sessions, { sessionId: id, owner, isWatched: headed, close }));

    const { session, ...load } = await loadAndJudge(services, { page, key }, options);
    if (closing) throw new UserError('The browser closed or crashed while the page was loading. Try again.');
    const visit = (next: Load) => {
      const { mocks, frozenAt } = tab.session;
      return loadAndJudge(services, { page, key }, { mocks, frozenAt, ...next });
    };
    const tab: DrivenTab = { session, page, context, load, visit, close };
    // The page keeps its conditions by itself, so a session that begins again inherits the record of them.
    const followSession = () => {
      const { mocks, frozenAt } = tab.session;
      const latest = sessions.get(id);
      if (latest && latest !== tab.session) tab.session = Object.assign(latest, { mocks, frozenAt });
    };
    sessions.on('change', followSession);
    teardowns.push(() => sessions.off('change', followSession));
    tabs.set(id, tab);
    return tab;
  } catch (error) {
    await close();
    throw error;
  }
}
