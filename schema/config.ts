import Type, { type Static } from 'typebox';
import { MaybeString, MaybeStrings, Strict } from './shapes.ts';
import { RedactionRules } from './wire.ts';

/** `.reticle.json` */
export const Config = Strict({
  $schema: MaybeString,
  port: Type.Optional(Type.Integer({ minimum: 1, maximum: 65_535 })),
  /** Where the app is served, for a tab that Reticle opens. */
  url: MaybeString,
  /** Shell commands that start the app's servers for a replay. One with a `url` is awaited until that answers. */
  start: Type.Optional(
    Type.Union([
      Type.String(),
      Type.Array(Type.Union([Type.String(), Strict({ command: Type.String(), url: MaybeString })])),
    ]),
  ),
  /** A shell command that puts the backend's data back to a known state. It runs before each flow. */
  reset: MaybeString,
  /** The address to listen on, for an app in a container. */
  host: MaybeString,
  /** Exact origins of pages that may report with no relay and no key. */
  origins: MaybeStrings,
  /** Addresses beside loopback that may connect. */
  peers: MaybeStrings,
  /** URL parts of requests whose failure is no fault. An empty one would excuse every failure. */
  ignore: Type.Optional(Type.Array(Type.String({ minLength: 1 }))),
  /** The only shell commands that a lease or a replay may start as a session. */
  commands: MaybeStrings,
  redact: Type.Optional(RedactionRules),
  maxLogMb: Type.Optional(Type.Number({ minimum: 1 })),
});
export type Config = Static<typeof Config>;
