// From a tool's name and raw arguments to its reply. MCP, HTTP and the command line all come through here.
import Type from 'typebox';
import { CallRequest, type Caller, type CallOutcome } from '../../schema/calls.ts';
import { isRecord } from '../../schema/matching.ts';
import { MaybeString, Strict } from '../../schema/shapes.ts';
import { UserError } from '../../schema/user-error.ts';
import { validate } from '../../schema/validation.ts';
import { Refused, type Session } from '../bridge/session.ts';
import { whyNoSession } from '../bridge/why-no-session.ts';
import { explainFailure, whyUnwritable } from '../daemon/failures.ts';
import { refreshConfig, type Services } from '../daemon/services.ts';
import { bareName, PREFIX, toolNamed } from './catalog.ts';
import { GROUPS, impliedRead } from './groups.ts';
import { respell } from './spellings.ts';
import type { Tool } from './tool.ts';

const SessionId = Type.String();
const RunArgs = Strict({
  tool: Type.String(),
  args: Type.Optional(Type.Record(Type.String(), Type.Unknown())),
  sessionId: MaybeString,
});

const THROTTLED = {
  warning: 'The tab is in the background, so its timers are slowed and it draws no frames.',
  recommendation: 'Bring it to the front, or use `reticle drive`.',
};

/** Unwraps `reticle_run` and the grouping tools. */
function resolveCall(name: string, args: Record<string, unknown>): { tool: Tool; args: Record<string, unknown> } {
  const bare = bareName(name);
  if (bare === 'run') {
    const run = validate(RunArgs, args, `${PREFIX}run`);
    return resolveCall(run.tool, { sessionId: run.sessionId, ...run.args });
  }
  if (!Object.hasOwn(GROUPS, bare)) return { tool: toolNamed(name), args };
  const members: readonly string[] = GROUPS[bare as keyof typeof GROUPS];
  const { action, ...rest } = args;
  const named = typeof action === 'string' ? bareName(action) : 'none';
  const implied = bare === 'look' ? impliedRead(rest) : undefined;
  const tool = toolNamed(action == null || action === 'timeline' ? (implied ?? members[0] ?? '') : named);
  // Other tools can be reached this way too, but a group that is marked read-only must stay so.
  const isReachable = !('action' in tool.input.properties) && (bare === 'verify' || tool.effect === 'read');
  if (!members.includes(tool.name) && !isReachable)
    throw new UserError(
      `${PREFIX}${bare}'s action is one of: ${members.join(', ')}. Call others through ${PREFIX}run.`,
    );
  return { tool, args: rest };
}

function healthOf({ status: { throttled, focused, clockFrozen }, lastSeenAt }: Session): object {
  return {
    session: { throttled, focused, clockFrozen, lastSeenMs: Date.now() - lastSeenAt },
    ...(throttled && THROTTLED),
  };
}

function costOf(result: object): object {
  const bytes = Buffer.byteLength(JSON.stringify(result));
  return { cost: { bytes, tokens: Math.ceil(bytes / 4) } };
}

export async function answerCall(services: Services, request: unknown, caller: Caller): Promise<CallOutcome> {
  const { sessions, retractions, redactor, people } = services;
  let used: Session | undefined;
  let sessionId: string | undefined;
  const news = async () => {
    await retractions.review();
    // Another agent's live tab keeps its news for that agent.
    const retracted = retractions.takeNews(
      (id) => id === used?.id || sessions.connected.every((other) => other.id === id),
    );
    const addressed = used?.id ?? sessionId;
    const isForCaller = (id: string) => !caller.signal.aborted && (id === (addressed ?? id) || !sessions.get(id));
    const fromPerson = people.takeMessages(isForCaller);
    return {
      fromPerson: fromPerson.length > 0 ? fromPerson : undefined,
      retracted: retracted.length > 0 ? retracted : undefined,
      notice: services.notices.splice(0).join(' ') || undefined,
    };
  };

  try {
    const { tool: name, args: given = {}, agent = 'cli', env } = validate(CallRequest, request, 'A call');
    if (!isRecord(given)) throw new UserError("A tool's arguments are a JSON object.");
    const {
      tool,
      args: { sessionId: named, ...raw },
    } = resolveCall(name, given);
    sessionId = named == null ? undefined : validate(SessionId, named, 'sessionId');
    const args = validate(tool.input, respell(tool, raw), PREFIX + tool.name);
    refreshConfig(services);
    if (tool.effect === 'act') people.refuseWhileHeld(sessionId);
    if (tool.effect === 'act' || tool.effect === 'write') await caller.commit?.();
    const session = async () =>
      (used ??= await sessions.require(sessionId, () => whyNoSession(services, agent), agent));
    const result = (await tool.handler(args, { ...caller, services, agent, env, sessionId, session })) as object;
    return {
      result: {
        ...result,
        ...(await news()),
        ...(used && healthOf(used)),
        ...(tool.effect === 'read' && costOf(result)),
      },
    };
  } catch (error) {
    // While the log takes no events, a page cannot stay connected. That is not the page's fault.
    const unwritable =
      error instanceof Refused && error.code === 'gone' && whyUnwritable(services.root, services.log.failure);
    if (unwritable) return { error: unwritable };
    if (error instanceof UserError)
      return { ...redactor.redact({ error: error.message, details: error.details }), ...(await news()) };
    return { error: caller.signal.aborted ? 'The call was cancelled.' : explainFailure(services, error) };
  }
}
