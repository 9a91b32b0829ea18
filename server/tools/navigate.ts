import Type from 'typebox';
import { Count, MaybeBoolean, MaybeString, MaybeValue, Strict } from '../../schema/shapes.ts';
import { UserError } from '../../schema/user-error.ts';
import { Verdict } from '../../schema/verdicts.ts';
import type { Session } from '../bridge/session.ts';
import { appUrl } from '../browser/app-url.ts';
import { ARRIVAL_MS, type Load } from '../browser/load.ts';
import { drivenTabOf, openTab, strandedTab, type DrivenTab } from '../browser/tabs.ts';
import type { Ruled } from '../verdicts/live-window.ts';
import { performAndJudge } from '../verdicts/steps.ts';
import { loadingDriverOf, maybeClaim } from './act.ts';
import { Claim, defineTool, MaybeTimeout, type Context } from './tool.ts';

export const Arrival = Type.Object({
  ...Type.Partial(Verdict).properties,
  sessionId: Type.String(),
  url: Type.String(),
  title: Type.String(),
  bootError: MaybeValue,
  since: Count,
});

/** With a claim, its verdict. With none, whatever went wrong while the page started. */
export function describeArrival({ id, status }: Session, { verdict, reason }: Ruled, hasClaim: boolean) {
  const page = { sessionId: id, url: status.url, title: status.title };
  if (hasClaim) return { ...verdict, ...page };
  if (reason === 'gone')
    throw new UserError('The new page did not connect. It may have failed to load, or may not run the SDK.');
  const hasFailed = verdict.verified === 'no' || reason === 'compile-error' || reason === 'stray-fault';
  const { evidence, failedAt, also, since } = verdict;
  return { ...page, bootError: hasFailed ? evidence : undefined, failedAt, also, since };
}

const leavesOrigin = ({ kind, status }: Session, url: string) =>
  kind === 'page' && URL.canParse(url, status.url) && new URL(url, status.url).origin !== new URL(status.url).origin;

async function visit(tab: DrivenTab, load: Load): Promise<[Session, Ruled]> {
  const { url: base } = tab.session.status;
  const ruled = await tab.visit({
    ...load,
    url: URL.canParse(load.url, base) ? new URL(load.url, base).href : load.url,
  });
  return [tab.session, ruled];
}

/** Loads what no connected tab can load by itself. Returns nothing if one can. */
async function loadDriven(context: Context, load: Load): Promise<[Session, Ruled] | undefined> {
  const { services, sessionId, agent } = context;
  const { sessions } = services;
  const hasSubject =
    sessionId === undefined ? (await sessions.subjects(0, agent)).length > 0 : sessions.get(sessionId)?.isConnected;
  const stranded = hasSubject ? undefined : strandedTab(services, sessionId, agent);
  if (stranded) return visit(stranded, load);
  if (!hasSubject && sessionId === undefined) {
    const tab = await openTab(services, { ...load, url: appUrl(services, load.url), isShared: true });
    return [tab.session, tab.load];
  }
  const session = await context.session();
  if (!leavesOrigin(session, load.url)) return undefined;
  const driven = drivenTabOf(session);
  if (driven) return visit(driven, load);
  // A person's tab would lose its session on the way.
  const tab = await openTab(services, { ...load, url: new URL(load.url, session.status.url).href, owner: agent });
  return [tab.session, tab.load];
}

export const navigate = defineTool({
  name: 'navigate',
  description:
    'Go to a URL or reload, and return once the new page has connected. With until, judge that claim. With no tab, open one.',
  effect: 'act',
  input: Strict({ url: MaybeString, reload: MaybeBoolean, until: Type.Optional(Claim), timeout_ms: MaybeTimeout }),
  output: Arrival,
  async handler({ url, reload, until, timeout_ms }, context) {
    if ((url === undefined) === (reload !== true)) throw new UserError('Send either url or reload: true.');
    const claim = maybeClaim(until);
    const load = { claim, timeoutMs: timeout_ms, arrivalMs: Math.max(timeout_ms ?? 0, ARRIVAL_MS) };
    const driven = url === undefined ? undefined : await loadDriven(context, { ...load, url, signal: context.signal });
    if (driven) return describeArrival(...driven, claim !== undefined);
    const driver = { ...(await loadingDriverOf(context, timeout_ms)), arrivalMs: timeout_ms ?? ARRIVAL_MS };
    const ruled = await performAndJudge(driver, [{ action: 'navigate', url }], claim);
    return describeArrival(driver.session, ruled, claim !== undefined);
  },
});
