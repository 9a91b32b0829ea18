// What the daemon may ask of a page or a process.
import Type, { type Static, type TSchema } from 'typebox';
import { Action, Gesture, UploadFile } from './actions.ts';
import { ClockChange, Mocks } from './conditions.ts';
import { ExploreArgs, ExploreResult } from './controls.ts';
import { ElementInfo, Query, targetFields } from './elements.ts';
import * as reads from './page-reads.ts';
import { Presentation } from './people.ts';
import { Layout } from './pictures.ts';
import type { Leaf } from './predicates.ts';
import { Count, MaybeBoolean, MaybeNumber, MaybeString, Strict, Strings } from './shapes.ts';

/** A claim as the page sees it: what to read, whose work to wait for, and for how long. */
export const WindowSpec = Strict({
  id: Type.String(),
  /** The claim's leaves, depth first. A reading names its leaf by index. */
  parts: Type.Unsafe<Leaf[]>(Type.Array(Type.Unknown())),
  actions: Strings,
  timeoutMs: Count,
});
export type WindowSpec = Static<typeof WindowSpec>;

const Nothing = Strict({});
const starting = { id: Type.String(), windows: Type.Array(WindowSpec) };

export const commands = {
  snapshot: { args: reads.SnapshotArgs, result: reads.SnapshotResult },
  query: { args: reads.QueryArgs, result: reads.QueryResult },
  inspect: { args: reads.InspectArgs, result: reads.InspectResult },
  state: { args: reads.StateArgs, result: reads.StateResult },
  storage: { args: reads.StorageArgs, result: reads.StorageResult },
  explore: { args: ExploreArgs, result: ExploreResult },
  scrollTo: { args: reads.ScrollToArgs, result: reads.ScrollToResult },
  animations: { args: Nothing, result: reads.AnimationsResult },
  layout: {
    args: Strict({ ...targetFields, fullPage: Type.Boolean(), masks: Type.Array(Type.Union([Type.String(), Query])) }),
    result: Layout,
  },
  /** The picture is taken, and the page scrolls back. */
  endLayout: { args: Nothing, result: Nothing },
  confine: { args: Strict({ forMs: Count }), result: Nothing },
  act: {
    args: Strict({
      ...starting,
      step: Action,
      file: Type.Optional(UploadFile),
      /** How long to wait for the target, and before that for a hot update. */
      waitMs: Count,
      updateWaitMs: Count,
    }),
    result: Strict({ touched: Type.Optional(ElementInfo), blocked: MaybeString, gesture: Type.Optional(Gesture) }),
  },
  /** The driven browser has sent the gesture that `act` answered with. */
  endGesture: { args: Nothing, result: Nothing },
  /** With no `url`, a reload. */
  navigate: { args: Strict({ ...starting, url: MaybeString }), result: Strict({ isLeaving: MaybeBoolean }) },
  present: { args: Presentation, result: Nothing },
  /** A snapshot with room for a whole page, for a baseline. */
  outline: {
    args: Strict({ scope: MaybeString }),
    result: Strict({ route: Type.String(), lines: Strings, truncated: MaybeBoolean }),
  },
  awaitLateWork: { args: Strict({ actions: Strings, withinMs: Count }), result: Strict({ waited: Type.Boolean() }) },
  openWindow: { args: WindowSpec, result: Nothing },
  /** With `last`, the page takes one more checkpoint first. */
  closeWindow: { args: Strict({ id: Type.String(), last: MaybeBoolean }), result: Nothing },
  /** A picture from a desktop shell: a PNG's bytes, the path of one, or why there is none. */
  capture: {
    args: Strict({ fullPage: MaybeBoolean }),
    result: Strict({
      pngBase64: MaybeString,
      path: MaybeString,
      reason: Type.Optional(Type.Enum(['no-visual-provider', 'full-page-unsupported'])),
    }),
  },
  mocks: { args: Strict({ mocks: Mocks }), result: Nothing },
  clock: { args: ClockChange, result: Strict({ frozen: Type.Boolean(), now: Type.Number(), jumpedMs: MaybeNumber }) },
  sourceMap: { args: Strict({ url: Type.String() }), result: Strict({ map: MaybeString }) },
} satisfies Record<string, { args: TSchema; result: TSchema }>;

export type CommandName = keyof typeof commands;
export type CommandArgs<Name extends CommandName> = Static<(typeof commands)[Name]['args']>;
export type CommandResult<Name extends CommandName> = Static<(typeof commands)[Name]['result']>;
export type CommandHandlers = {
  [Name in CommandName]: (args: CommandArgs<Name>) => CommandResult<Name> | Promise<CommandResult<Name>>;
};
