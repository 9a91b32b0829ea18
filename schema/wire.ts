// The messages on a subject's socket.
import Type, { type Static } from 'typebox';
import type { CommandName } from './commands.ts';
import { Stamp, type ReportedEvent } from './events.ts';
import { Count, MaybeString, MaybeStrings, MaybeValue, Strict, Strings } from './shapes.ts';

const Id = Type.String({ minLength: 1, maxLength: 64 });

export const SessionKind = Type.Enum(['page', 'desktop', 'terminal', 'backend']);
export type SessionKind = Static<typeof SessionKind>;

export const Status = Strict({
  url: Type.String(),
  title: Type.String(),
  throttled: Type.Boolean(),
  focused: Type.Boolean(),
  clockFrozen: Type.Optional(Type.Boolean()),
});
export type Status = Static<typeof Status>;

export const RedactionRules = Strict({ keys: MaybeStrings, allow: MaybeStrings });
export type RedactionRules = Static<typeof RedactionRules>;

export const Hello = Strict({
  type: Type.Literal('hello'),
  version: Type.String(),
  kind: SessionKind,
  /** Known to this subject alone. The session's id is a hash of it, so no page can speak for another. */
  key: Type.String({ minLength: 16, maxLength: 64 }),
  document: Id,
  status: Status,
  /** The last action that the session began, so that none is sent twice. */
  lastAction: MaybeString,
});
export type Hello = Static<typeof Hello>;

/** A cross-origin frame asks whom it may join, and has no session meanwhile. */
export const Knock = Strict({
  type: Type.Literal('knock'),
  version: Type.String(),
  origin: Type.String({ maxLength: 300 }),
});
export type Knock = Static<typeof Knock>;

export const Batch = Strict({
  type: Type.Literal('events'),
  /** The document that numbered these events. After a navigation it can be an earlier one than the hello's. */
  document: Id,
  // Each event's `data` is checked against the schema of its type.
  events: Type.Unsafe<ReportedEvent[]>(
    Type.Array(Strict({ ...Stamp.properties, type: Type.String(), data: Type.Unknown() })),
  ),
});
export type Batch = Static<typeof Batch>;

export const Reply = Strict({
  type: Type.Literal('reply'),
  id: Id,
  result: MaybeValue,
  error: Type.Optional(Strict({ code: Type.String(), message: Type.String(), details: MaybeValue })),
});
export type Reply = Static<typeof Reply>;
export type Answer = Omit<Reply, 'type' | 'id'>;

export const Inbound = Type.Union([
  Hello,
  Knock,
  Batch,
  Reply,
  Strict({ type: Type.Literal('status'), status: Status }),
  /** Values typed into secret fields. They are masked from then on and never logged. Each connection sends them again. */
  Strict({
    type: Type.Literal('secrets'),
    values: Type.Array(Type.String({ maxLength: 4096 }), { maxItems: 100 }),
    rules: Type.Optional(RedactionRules),
  }),
]);
export type Inbound = Static<typeof Inbound>;

const Ack = Strict({ type: Type.Literal('ack'), document: Id, n: Count });
const commandFields = { name: Type.Unsafe<CommandName>(Type.String()), args: Type.Unknown() };
const Command = Strict({ type: Type.Literal('command'), id: Id, ...commandFields });
export type Command = Static<typeof Command>;

/** A command that gets no reply. */
const Notice = Strict({ type: Type.Literal('notice'), ...commandFields });
export type Notice = Static<typeof Notice>;

/** `pass` is what a frame shows to its embedder, and `origins` are those of the pages that may see it. */
const Welcome = Strict({ type: Type.Literal('welcome'), pass: MaybeString });
const Vouch = Strict({ type: Type.Literal('vouch'), pass: Type.String(), origins: Strings, firstRef: Count });

export const Outbound = Type.Union([Welcome, Vouch, Ack, Command, Notice]);
export type Outbound = Static<typeof Outbound>;

/** A dev server's word that it answered a navigation with no page. `download` is the name of the attachment. */
export interface DeadEnd {
  status: number;
  download?: string;
}
