import type { Page } from 'playwright-core';
import { UserError } from '../../schema/user-error.ts';
import type { Session } from '../bridge/session.ts';
import type { Services } from '../daemon/services.ts';
import { drivenTabOf } from './tabs.ts';

const PROBE_LIMIT_MS = 3000;

const remotePages = new WeakMap<Session, Page>();

/** Among the tabs of the browser at `RETICLE_CDP_URL`, the one that shows this session's document. */
async function findRemote({ browsers }: Services, session: Session): Promise<Page | undefined> {
  const { browser, giveBack } = await browsers.borrow();
  const isItsDocument = `globalThis.__reticle?.runtime?.document === ${JSON.stringify(session.document)}`;
  const pages = browser.contexts().flatMap((context) => context.pages());
  const probes = pages
    .filter((page) => page.url().split(/[?#]/)[0] === session.status.url.split(/[?#]/)[0])
    .map((page) => page.waitForFunction(isItsDocument, null, { timeout: PROBE_LIMIT_MS }).then(() => page));
  const page = await Promise.any(probes).catch(() => undefined);
  if (!page) {
    giveBack();
    return undefined;
  }
  // With no listener, Playwright dismisses the dialogs that are meant for the person.
  page.on('dialog', () => {});
  page.once('close', () => {
    remotePages.delete(session);
    giveBack();
  });
  remotePages.set(session, page);
  return page;
}

/** The driven browser's hold on a session's tab, if it has one. */
export async function pageOf(services: Services, session: Session): Promise<Page | undefined> {
  const known = drivenTabOf(session)?.page ?? remotePages.get(session);
  return known ?? (process.env.RETICLE_CDP_URL ? findRemote(services, session) : undefined);
}

export const NEEDS_DRIVEN =
  'needs a driven tab. Call lease with action "acquire", run `reticle drive`, or set RETICLE_CDP_URL.';

export async function requirePage(services: Services, session: Session, what: string): Promise<Page> {
  const page = await pageOf(services, session);
  if (!page) throw new UserError(`${what} ${NEEDS_DRIVEN}`);
  return page;
}
