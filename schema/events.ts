import Type, { type Static, type TSchema } from 'typebox';
import { ActionArgs, ActionName } from './actions.ts';
import { ClockChange, Mocks, Viewport } from './conditions.ts';
import { BackendNote } from './backend.ts';
import { Locators, targetFields } from './elements.ts';
import { ScrollToArgs } from './page-reads.ts';
import { agentEvents, panelEvents } from './people.ts';
import { Capabilities, flowEvents } from './flows.ts';
import { Comparison, Size } from './pictures.ts';
import { ConsoleLevel, Predicate, StorageArea } from './predicates.ts';
import { BlindSpot, Reading } from './readings.ts';
import { Count, MaybeBoolean, MaybeCount, MaybeString, MaybeValue, Strict, Strings } from './shapes.ts';
import { Verdict } from './verdicts.ts';

const Text = Type.String();
const Message = Strict({ url: Text, data: Text });
const Animation = Strict({ name: Text, target: Text });

/** Names for a body whose values have none, as IPC arguments do. They tell redaction what it is, and are not stored. */
const bodyNames = Type.Optional(Type.Array(Type.String({ maxLength: 200 }), { maxItems: 2 }));

const Build = Strict({
  state: Type.Enum(['updating', 'ready', 'failed']),
  error: MaybeString,
  source: MaybeString,
});

/** What a page or a process reports about itself. */
export const reportedEvents = {
  'page.opened': Strict({ url: Text }),
  'page.left': Strict({ navigating: MaybeBoolean }),
  'action.started': Strict({
    id: Text,
    action: Type.Union([ActionName, Type.Enum(['navigate', 'reload'])]),
    args: Type.Optional(ActionArgs),
    /** Where the page was, and where a navigation leads. */
    url: Text,
    to: MaybeString,
    ...targetFields,
    locators: Type.Optional(Locators),
    /** Of the element that a drag's `toRef` names. */
    toLocators: Type.Optional(Locators),
    /** Set when the target is a password or the like, whose value must not be stored. */
    secret: MaybeBoolean,
  }),
  /** A user could not have reached the target, so the action was not performed. */
  'action.blocked': Strict({ reason: Text, by: MaybeString, hasExited: MaybeBoolean }),
  'reading.taken': Strict({ window: Text, part: Count, baseline: MaybeBoolean, ...Reading.properties }),
  /** A point at which a window may close: every reading before it is current. */
  'page.checked': Strict({
    window: Text,
    url: Text,
    pending: Type.Array(Strict({ what: Text, request: MaybeString })),
    /** Nothing is live that could change the answer before the timeout. */
    idle: MaybeBoolean,
    loading: MaybeBoolean,
    /** A failed write may yet be tried again before the timeout. */
    retrying: MaybeBoolean,
    quietMs: Count,
    blind: Type.Optional(Type.Array(BlindSpot)),
    build: Type.Optional(Build),
    /** The answer to the daemon's call at the timeout. */
    last: MaybeBoolean,
  }),
  'request.started': Strict({
    id: Text,
    method: Text,
    url: Text,
    via: Type.Enum(['fetch', 'xhr', 'beacon', 'document', 'ipc']),
    body: MaybeString,
    /** The headers that say which piece of an upload it carries. */
    piece: MaybeString,
    oneWay: MaybeBoolean,
    /** The code that sent it had heard of a failed write. */
    afterFailure: MaybeBoolean,
    bodyNames,
  }),
  'request.ended': Strict({
    id: Text,
    ms: Count,
    ok: MaybeBoolean,
    status: MaybeCount,
    statusText: MaybeString,
    body: MaybeString,
    /** For a body that could not be read when the request started. */
    requestBody: MaybeString,
    bodyNames,
    /** A network error, or the error payload of a response that has a good status. */
    error: MaybeString,
    cancelled: MaybeBoolean,
    mocked: MaybeBoolean,
    /** The tags of the backends that served it. */
    backend: Type.Optional(Strings),
    stack: MaybeString,
  }),
  'message.sent': Message,
  'message.received': Message,
  'console.logged': Strict({ level: ConsoleLevel, text: Text, stack: MaybeString, programmingError: MaybeBoolean }),
  'error.uncaught': Strict({ text: Text, stack: MaybeString }),
  'signal.emitted': Strict({ name: Text, data: MaybeValue }),
  /** `value` holds the top-level keys that changed, in short. */
  'state.changed': Strict({ store: Text, value: MaybeValue }),
  'route.changed': Strict({ url: Text, via: Text }),
  'dom.changed': Strict({ mutations: Count, text: MaybeString }),
  'storage.changed': Strict({ area: StorageArea, key: MaybeString, removed: MaybeBoolean }),
  'storage.failed': Strict({
    area: StorageArea,
    key: Text,
    error: Text,
    stack: MaybeString,
    /** The app caught the refusal, and may write again in another way. */
    isHandled: MaybeBoolean,
  }),
  'animation.started': Animation,
  'animation.ended': Animation,
  'download.started': Strict({ name: Text }),
  'dialog.opened': Strict({ kind: Text, message: Text, answer: Text }),
  'popup.opened': Strict({ url: Text }),
  /** The last lines of a terminal's screen. */
  'screen.changed': Strict({ text: Text }),
  /** `interrupted`: Control+C ended it. */
  'process.exited': Strict({ code: MaybeCount, signal: MaybeString, interrupted: MaybeBoolean, output: Text }),
  /** `id` is the tag of the request that was being served, and `route` its method and path. */
  'backend.noted': Strict({ ...BackendNote.properties, id: MaybeString, route: MaybeString, unanswered: MaybeBoolean }),
  'backend.finished': Strict({ id: Text }),
  'build.changed': Build,
  /** All that the app has declared so far. */
  'capabilities.declared': Capabilities,
  ...panelEvents,
  'events.dropped': Strict({ count: Count, types: Strings }),
} satisfies Record<string, TSchema>;

/** All that a verdict is a function of, beside its session's rows after `since`. */
export const Question = Strict({
  window: Text,
  mode: Type.Enum(['act', 'assert', 'wait']),
  claim: Type.Optional(Predicate),
  since: Count,
  /** The actions being judged. With none given, every action in the window is. */
  actions: Type.Optional(Strings),
  /** Whether to go on waiting for a claim that is not yet true once the page has settled. */
  patient: Type.Boolean(),
  /** Retention has dropped the start of the window. */
  isTrimmed: MaybeBoolean,
  /** URL parts of requests that the project counts as analytics. */
  ignore: Type.Optional(Strings),
});
export type Question = Static<typeof Question>;

/** What only the daemon may append. */
export const recordedEvents = {
  'session.opened': Strict({ kind: Text, url: Text, title: Text }),
  'session.closed': Strict({}),
  ...agentEvents,
  /** It did not answer when a window timed out. */
  'session.silent': Strict({}),
  'verdict.reached': Strict({ question: Question, until: Count, actions: Strings, evaluator: Count, verdict: Verdict }),
  /** A later fault has lowered the verdict at position `of`. */
  'verdict.retracted': Strict({ of: Count, verdict: Verdict }),
  /** These replace the session's earlier mocks. */
  'mocks.set': Strict({ mocks: Mocks }),
  'clock.changed': ClockChange,
  'viewport.changed': Viewport,
  /** `scroll_to` has found its row. */
  'list.scrolled': ScrollToArgs,
  'picture.saved': Strict({ name: Text, path: Text, ...Size.properties }),
  'picture.compared': Strict({ name: Text, ...Comparison.properties }),
  'feedback.given': Strict({
    kind: Type.String({ minLength: 1, maxLength: 40, description: 'Such as bug, gap or idea.' }),
    text: Type.String({ minLength: 1, maxLength: 8000 }),
  }),
  /** A backend's note, in the session of the page that sent the request. */
  'backend.joined': Strict({ ...BackendNote.properties, request: Text }),
  'log.trimmed': Strict({ through: Count }),
  ...flowEvents,
} satisfies Record<string, TSchema>;

type Schemas = typeof reportedEvents & typeof recordedEvents;
export type EventType = keyof Schemas;
export type ReportedType = keyof typeof reportedEvents;
export type EventData<T extends EventType> = Static<Schemas[T]>;
export type EventBody<T extends EventType = EventType> = { [K in T]: { type: K; data: EventData<K> } }[T];

export const Stamp = Type.Object({
  /** The event's number within its document. */
  n: Count,
  at: Count,
  /** The id of its chain, which for an action's chain is the action's id. */
  cause: MaybeString,
  /** Its chain has done the like before, unprompted. */
  background: MaybeBoolean,
});
export type ReportedEvent = Static<typeof Stamp> & EventBody<ReportedType>;

export type StoredEvent<T extends EventType = EventType> = EventBody<T> & {
  seq: number;
  session: string;
  at: number;
  cause?: string;
  background?: boolean;
};
