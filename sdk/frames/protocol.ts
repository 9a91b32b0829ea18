// A cross-origin frame speaks the daemon's wire protocol to its embedder. It does so by `postMessage`, so that
// each message stays in order with the app's own, and each side swallows them.
import type { CommandArgs, CommandName, CommandResult, WindowSpec } from '../../schema/commands.ts';
import { isRecord } from '../../schema/matching.ts';

export interface Envelope {
  /** A random id that only the frame and its embedder know. */
  frame: string;
  /** With it a frame asks to join. The daemon gives it to the pages that it admits. */
  pass?: string;
  text?: string;
}

/** How often a frame asks to join. */
export const KNOCK_EVERY_MS = 100;

export const wrapEnvelope = (envelope: Envelope): unknown => ({ __reticleFrame: envelope });

export const envelopeIn = ({ data }: MessageEvent<unknown>): Envelope | undefined =>
  isRecord(data) && isRecord(data.__reticleFrame) ? (data.__reticleFrame as unknown as Envelope) : undefined;

/** What only an embedder asks. */
export interface EmbedderCommands {
  /** Opens the window if it is new, and reports its readings and a checkpoint after the next lull. */
  checkWindow: { spec: WindowSpec; awaitsLoad: boolean };
  /** An action has begun elsewhere in the page. */
  followAction: { id: string; dialog?: string };
}

export type FrameCommand = CommandName | keyof EmbedderCommands;
export type FrameArgs<Name extends FrameCommand> = Name extends CommandName
  ? CommandArgs<Name>
  : EmbedderCommands[Name & keyof EmbedderCommands];
export type FrameResult<Name extends FrameCommand> = Name extends CommandName ? CommandResult<Name> : object;
