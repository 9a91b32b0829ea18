// A flow's file, and what the log keeps of flows and their replays.
import Type, { type Static } from 'typebox';
import { ActionArgs, ActionName } from './actions.ts';
import { ClockChange, Mocks, Viewport } from './conditions.ts';
import { LIMITS } from './constants.ts';
import { Locators, Query } from './elements.ts';
import { ScrollToArgs } from './page-reads.ts';
import { Predicate } from './predicates.ts';
import { Count, MaybeBoolean, MaybeCount, MaybeString, MaybeStrings, MaybeValue, Strict, Strings } from './shapes.ts';

const timeoutMs = Type.Optional(Type.Integer({ minimum: 0, maximum: LIMITS.timeoutMs }));
/** How many of the actions before a claim it is judged over. */
const Over = Type.Integer({ minimum: 0, maximum: LIMITS.steps });
// `parseClaim` validates a file's claims, with errors that name the fields of their kind.
const Claim = Type.Unsafe<Predicate>(Type.Unknown());

/** Each kind of step, under the field that tells it apart. A step is of the first kind whose field it has. */
export const flowSteps = {
  action: Strict({
    action: Type.Enum([...ActionName.enum, 'navigate']),
    /** Where a navigation leads. With none, it is a reload. */
    url: MaybeString,
    target: Type.Optional(Query),
    args: Type.Optional(ActionArgs),
    until: Type.Optional(Claim),
    /** Variables for later steps, each with its path in the response to this step's write. */
    remember: Type.Optional(Type.Record(Type.String(), Type.String())),
    timeoutMs,
    /** What healing goes by. */
    locators: Type.Optional(Locators),
  }),
  until: Strict({ until: Claim, over: Over, timeoutMs }),
  assert: Strict({ assert: Claim, over: Type.Optional(Over), timeoutMs }),
  mocks: Strict({ mocks: Mocks }),
  clock: Strict({ clock: ClockChange }),
  viewport: Strict({ viewport: Viewport }),
  scrollTo: Strict({ scrollTo: ScrollToArgs }),
};
export type ActionStep = Static<typeof flowSteps.action>;
export type GroupClaim = Static<typeof flowSteps.until>;
export type FlowStep = Static<(typeof flowSteps)[keyof typeof flowSteps]>;

/** A page at `path`, the open desktop window at `path`, or a program that `command` starts. */
export const FlowStart = Strict({
  path: Type.Optional(Type.String({ pattern: '^/' })),
  desktop: MaybeBoolean,
  command: Type.Optional(Type.String({ minLength: 1 })),
});
export type FlowStart = Static<typeof FlowStart>;

export const Flow = Strict({
  intent: MaybeString,
  /** The flow whose cookies and storage this one starts with. */
  from: MaybeString,
  start: FlowStart,
  /** Globs of files that it depends on and the page does not load, such as a backend. */
  covers: Type.Optional(Type.Array(Type.String({ minLength: 1 }))),
  steps: Type.Unsafe<FlowStep[]>(Type.Array(Type.Unknown(), { minItems: 1, maxItems: LIMITS.flowSteps })),
});
export type Flow = Static<typeof Flow>;

export const FlowGrade = Type.Enum(['asserted', 'presence-only', 'assertion-free']);
export type FlowGrade = Static<typeof FlowGrade>;

/** `failed`: a claim or a step failed. `drifted`: a target was not found. `unstarted`: no step ran. */
export const RunOutcome = Type.Enum(['passed', 'failed', 'drifted', 'unknown', 'unstarted']);
export type RunOutcome = Static<typeof RunOutcome>;

/** `because` and `next` are Reticle's own words. Text from the app stands only in the other fields. */
export const RunFailure = Type.Object({
  step: MaybeCount,
  because: Type.String(),
  target: Type.Optional(Query),
  expected: MaybeValue,
  evidence: MaybeValue,
  nearest: MaybeValue,
  source: MaybeString,
  failedAt: MaybeString,
  next: MaybeString,
});
export type RunFailure = Static<typeof RunFailure>;

export const Run = Strict({
  /** Tells a run from its copy in another exported file. */
  id: Type.String(),
  flow: Type.String(),
  flowHash: Type.String(),
  /** Only `verify` counts at the gate. */
  purpose: Type.Enum(['verify', 'heal', 'fault', 'recording']),
  outcome: RunOutcome,
  ms: Count,
  commit: MaybeString,
  /** The id of its `files.covered` event. */
  covered: MaybeString,
  /** The session that it ran in, and the position before its first event. */
  sessionId: MaybeString,
  since: Count,
  failure: Type.Optional(RunFailure),
});
export type Run = Static<typeof Run>;

/** A path from the project's root, and the hash of its content. */
const FileHashes = Type.Array(Type.Tuple([Type.String(), Type.String()]));

export const Covered = Strict({
  /** A hash of the paths, globs and executables, then one of `fileHashes`, then one of `localHashes`, joined by dots. */
  id: Type.String(),
  fileHashes: FileHashes,
  /** Served files that git does not keep, so that another checkout may lack them. */
  localHashes: FileHashes,
  /** A file that matches one of these and is not listed has appeared since. */
  globs: Strings,
  /** Those of `fileHashes` that are executable. A set without this list says nothing of modes. */
  executables: MaybeStrings,
});
export type Covered = Static<typeof Covered>;

export const Capabilities = Strict({
  testids: MaybeStrings,
  signals: MaybeStrings,
  stores: MaybeStrings,
  flows: MaybeStrings,
});
export type Capabilities = Static<typeof Capabilities>;

export const flowEvents = {
  /** `secretMarks` pairs each keyed hash with its variable, so that two flows give one secret one name. */
  'flow.saved': Strict({
    flow: Type.String(),
    flowHash: Type.String(),
    definition: Flow,
    imported: MaybeBoolean,
    secretMarks: Type.Optional(Type.Array(Type.Tuple([Type.String(), Type.String()]))),
  }),
  'flow.deleted': Strict({ flow: Type.String() }),
  'flow.replayed': Run,
  'files.covered': Covered,
  'recording.started': Strict({ flow: Type.String() }),
  'recording.stopped': Strict({ flow: Type.String() }),
  /** An annotation made before its flow is saved. */
  'recording.annotated': Strict({ claim: Type.Optional(Predicate), intent: MaybeString, dynamic: MaybeStrings }),
  'baseline.saved': Strict({ baseline: Type.String(), route: Type.String(), lines: Strings }),
};
