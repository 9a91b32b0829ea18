import Type, { type Static } from 'typebox';
import { Viewport } from '../../schema/conditions.ts';
import { MaybeBoolean, MaybeString, Strict } from '../../schema/shapes.ts';
import { UserError } from '../../schema/user-error.ts';
import { appUrl } from '../browser/app-url.ts';
import { ARRIVAL_MS } from '../browser/load.ts';
import { loginState, saveLoginState } from '../browser/login-state.ts';
import { drivenTabOf, openTab, strandedTab } from '../browser/tabs.ts';
import { terminalOf } from '../terminals/terminals.ts';
import { maybeClaim } from './act.ts';
import { acquireTerminal } from './lease-terminal.ts';
import { Arrival, describeArrival } from './navigate.ts';
import { Claim, defineTool, MaybeTimeout, type Context } from './tool.ts';

const input = Strict({
  action: Type.Enum(['acquire', 'release', 'save']),
  url: MaybeString,
  command: Type.Optional(Type.String({ description: 'Instead of url: one of the commands in .reticle.json.' })),
  storageState: Type.Optional(
    Type.Union([Type.String(), Type.Object({})], { description: "A saved name, or Playwright's file or its content." }),
  ),
  name: Type.Optional(Type.String({ description: "For save: the name under which to keep this tab's login." })),
  shared: Type.Optional(Type.Boolean({ description: "Open it to every agent's calls, and keep it after you leave." })),
  headed: MaybeBoolean,
  viewport: Type.Optional(Viewport),
  until: Type.Optional(Claim),
  timeout_ms: MaybeTimeout,
});
type Args = Static<typeof input>;

async function acquireTab(args: Args, { services, agent, signal }: Context) {
  const { url, storageState, shared, headed, viewport, until, timeout_ms } = args;
  const claim = maybeClaim(until);
  const { session, load } = await openTab(services, {
    url: appUrl(services, url),
    storageState: loginState(services, storageState),
    owner: shared ? undefined : agent,
    isShared: shared,
    headed,
    timeoutMs: timeout_ms,
    arrivalMs: Math.max(timeout_ms ?? 0, ARRIVAL_MS),
    viewport,
    claim,
    signal,
  });
  return describeArrival(session, load, claim !== undefined);
}

async function release({ services, agent, sessionId, session }: Context) {
  const isLost = sessionId === undefined && (await services.sessions.subjects(0, agent)).length === 0;
  const stranded = isLost ? strandedTab(services, undefined, agent) : undefined;
  const id = sessionId ?? (stranded?.session ?? (await session())).id;
  const leased = drivenTabOf({ id }) ?? terminalOf(id);
  if (!leased) throw new UserError('That session is not a lease, or has been released.');
  await leased.close();
  return { sessionId: id, released: true };
}

async function save(name: string | undefined, { services, session }: Context) {
  if (!name) throw new UserError('save needs a name, which acquire then takes as storageState.');
  const tab = await session();
  await saveLoginState(services, tab, name);
  return { sessionId: tab.id, saved: name };
}

export const lease = defineTool({
  name: 'lease',
  description:
    'Acquire an isolated headless tab or a command-line program, which your calls then go to, or release it. It is released when you disconnect. save keeps its login for later leases.',
  effect: 'write',
  input,
  output: Type.Object({
    ...Type.Partial(Arrival).properties,
    sessionId: Type.String(),
    route: MaybeString,
    tree: MaybeString,
    released: MaybeBoolean,
    saved: MaybeString,
  }),
  handler(args, context) {
    if (args.action === 'release') return release(context);
    if (args.action === 'save') return save(args.name, context);
    if (args.command === undefined) return acquireTab(args, context);
    if (args.url !== undefined) throw new UserError('Send either url or command.');
    return acquireTerminal(context, args.command, maybeClaim(args.until), args.timeout_ms);
  },
});
