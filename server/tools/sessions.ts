import Type from 'typebox';
import { LIMITS } from '../../schema/constants.ts';
import { AgentState, Mark } from '../../schema/people.ts';
import { Count, MaybeBoolean, MaybeString, Strict } from '../../schema/shapes.ts';
import { UserError } from '../../schema/user-error.ts';
import { summaryOf } from '../bridge/sessions.ts';
import { whyNoSession } from '../bridge/why-no-session.ts';
import { some } from '../lists.ts';
import { openMarks } from '../people/marks.ts';
import { takeNewest } from './budget.ts';
import { defineTool, MaybeTimeout, type Context } from './tool.ts';

const SessionList = Type.Object({
  sessions: Type.Array(
    Type.Object({
      sessionId: Type.String(),
      url: Type.String(),
      title: Type.String(),
      kind: MaybeString,
      throttled: MaybeBoolean,
    }),
  ),
  backends: Type.Optional(Type.Array(Type.Object({ sessionId: Type.String(), title: Type.String() }))),
  why: MaybeString,
});

async function listSessions({ services }: Context) {
  const backends = services.sessions.backends.map(({ id, status }) => ({ sessionId: id, title: status.title }));
  const hasSubject = services.sessions.connected.length > 0 || (await services.sessions.subjects()).length > 0;
  return {
    sessions: services.sessions.connected.map(summaryOf),
    backends: some(backends),
    why: hasSubject ? undefined : await whyNoSession(services),
  };
}

export const sessions = defineTool({
  name: 'sessions',
  description: 'List the connected tabs and processes. If there is none, say why and how to fix it.',
  effect: 'read',
  input: Strict({}),
  output: SessionList,
  handler: (_args, context) => listSessions(context),
});

function narrate({ services: { log, people }, sessionId }: Context, state: AgentState, text?: string) {
  for (const id of people.concerned(sessionId)) log.record(id, { type: 'agent.narrated', data: { state, text } });
  return { agent: state };
}

function resume(context: Context, text?: string) {
  const { log, people } = context.services;
  for (const id of people.concerned(context.sessionId))
    if (people.isPaused(id)) log.record(id, { type: 'pause.changed', data: { paused: false } });
  people.refuseWhileHeld(context.sessionId);
  return narrate(context, 'working', text);
}

/** Waits until the person says something or lets go. The dispatcher adds what they said, as it does to every reply. */
async function messages({ services: { people, sessions }, sessionId, signal }: Context, waitMs = 0) {
  const wasHeld = people.isHeld(sessionId);
  const unread = () => people.concerned(sessionId).flatMap((id) => people.unread(id)).length;
  const hasNews = () => signal.aborted || unread() > 0 || (wasHeld && !people.isHeld(sessionId));
  await sessions.waitFor(() => hasNews() || undefined, waitMs);
  return { messages: unread(), paused: people.isHeld(sessionId) };
}

function review({ services: { log } }: Context, resolve: number | number[] = []) {
  const open = openMarks(log);
  const ids = new Set([resolve].flat());
  const resolved = open.filter(({ seq }) => ids.has(seq));
  if (resolved.length < ids.size)
    throw new UserError('resolve takes the ids of open marks.', { open: open.slice(-100).map(({ seq }) => seq) });
  for (const { session, seq } of resolved) log.record(session, { type: 'mark.resolved', data: { of: seq } });
  const left = open.filter(({ seq }) => !ids.has(seq)).map(({ seq, data }) => ({ id: seq, ...data }));
  const marks = takeNewest(left.toReversed(), Infinity);
  const next = left.length > 0 ? 'Fix each, prove the fix, then send its id as resolve.' : 'No mark is open.';
  return { marks, droppedOldest: left.length - marks.length || undefined, next };
}

export const session = defineTool({
  name: 'session',
  description:
    'Work with the person watching. list: the sessions. narrate: show text in their panel. yield: hand the tab back. ' +
    'end: the task is done. messages: their notes, waiting up to timeout_ms. resume: lift their pause. ' +
    'review: the elements that they marked as wrong; resolve closes marks.',
  effect: 'write',
  input: Strict({
    action: Type.Optional(Type.Enum(['list', 'yield', 'resume', 'end', 'messages', 'review', 'narrate'])),
    text: Type.Optional(Type.String({ maxLength: LIMITS.noteChars })),
    resolve: Type.Optional(Type.Union([Count, Type.Array(Count)])),
    timeout_ms: MaybeTimeout,
  }),
  output: Type.Partial(
    Type.Object({
      ...SessionList.properties,
      agent: AgentState,
      messages: Count,
      paused: Type.Boolean(),
      marks: Type.Array(Type.Object({ id: Count, ...Mark.properties })),
      droppedOldest: Count,
      next: Type.String(),
    }),
  ),
  async handler({ action = 'list', text, resolve, timeout_ms }, context) {
    if (action === 'list') return listSessions(context);
    if (action === 'review') return review(context, resolve);
    if (context.sessionId !== undefined) await context.session();
    if (action === 'messages') return messages(context, timeout_ms);
    if (action === 'resume') return resume(context, text);
    if (action === 'narrate' && !text) throw new UserError('narrate needs text.');
    return narrate(context, ({ narrate: 'working', yield: 'waiting', end: 'done' } as const)[action], text);
  },
});
