// A tool call between a client and the daemon.
import Type, { type Static } from 'typebox';
import { MaybeString, MaybeValue, Strict } from './shapes.ts';

export const CallRequest = Strict({
  tool: Type.String(),
  args: MaybeValue,
  agent: MaybeString,
  /** The caller's own variables, for a replay. They are never logged. */
  env: Type.Optional(Type.Record(Type.String(), Type.String())),
});
export type CallRequest = Static<typeof CallRequest>;

export type CallOutcome =
  | { result: Record<string, unknown> }
  | { error: string; details?: unknown; retracted?: unknown; fromPerson?: unknown };

export interface Progress {
  done: number;
  total?: number;
  message?: string;
}

/** The messages on a client's socket. `id` is the client's own number for a call. */
export type ToDaemon = { id: number } & ({ call: CallRequest } | { cancel: true });
export type ToClient = { id: number } & ({ committed: true } | { progress: Progress } | { outcome: CallOutcome });

export interface Caller {
  signal: AbortSignal;
  progress(progress: Progress): void;
  /** Awaited before a call does anything that must not be done twice. Until then the client may send it again. */
  commit?(): Promise<unknown>;
}
