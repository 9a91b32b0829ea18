import Type, { type Static } from 'typebox';
import { MaybeBoolean, MaybeCount, MaybeNumber, MaybeString, MaybeStrings, MaybeValue } from './shapes.ts';

/** What the subject saw when it looked at one part of a claim. */
export const Reading = Type.Object({
  /** Matches of a `text` or `element` part, `absent` and `count` aside. */
  count: MaybeCount,
  /** A `state` or `storage` part: whether the path or key exists, and whether the whole value matches `equals`. */
  found: MaybeBoolean,
  holds: MaybeBoolean,
  /** The path or key that was read, which tells redaction what the value is. */
  path: MaybeString,
  /** The value, or a short description of the first match. */
  value: MaybeValue,
  /** A `file` part: when the file last changed, if that was after the program started. */
  writtenAt: MaybeNumber,
  /** What came closest when nothing matched. */
  nearest: MaybeString,
  /** Keys or store names that do exist, after a miss. */
  available: MaybeStrings,
  /** Why this reading cannot decide. A virtual list or a foreign frame may hold more matches than were counted. */
  unwatched: Type.Optional(
    Type.Enum([
      'store',
      'ambiguous-store',
      'cookie',
      'virtual-list',
      'foreign-frame',
      'scope',
      'unreadable',
      'unsupported',
      'echo',
      'scrollback',
      'file',
    ]),
  ),
});
export type Reading = Static<typeof Reading>;

/** Parts of a subject that the SDK cannot see. */
export const BlindSpot = Type.Enum(['foreign-frame', 'worker', 'service-worker', 'popup', 'ipc']);
export type BlindSpot = Static<typeof BlindSpot>;
