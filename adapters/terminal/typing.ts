import { setTimeout as sleep } from 'node:timers/promises';
import type { Action } from '../../schema/actions.ts';
import { Refusal } from '../../sdk/refusal.ts';
import type { Echo } from './echoes.ts';
import { encodeKey } from './keys.ts';
import type { Program } from './program.ts';
import { asksForSecret, isHidden } from './secrecy.ts';

/** A terminal's input buffer holds 4,095 bytes. It drops the rest, or blocks the writer. */
const MOST_BYTES = 4000;
/** A run of printable text, the escape sequence of a key, or one control character. */
const STROKE = /\P{Cc}+|\u001b[[O][\d;]*[A-Z~]|\p{Cc}/gu; // oxlint-disable-line no-control-regex

/** What an action sends, in order: runs of printable text, and the keys between them. */
export function strokesOf({ action, args = {} }: Action, hasApplicationCursor: boolean): string[] {
  if (action !== 'type' && action !== 'fill' && action !== 'press')
    throw new Refusal('unsupported', 'A terminal takes the actions type and press, with no target.');
  const given = args.text ?? args.key ?? args.value;
  if (typeof given !== 'string' || given === '') throw new Refusal('bad-argument', `${action} needs args.text.`);
  if (action === 'press') return [encodeKey(given, args.modifiers ?? [], hasApplicationCursor)];
  if (Buffer.byteLength(given) > MOST_BYTES)
    throw new Refusal('bad-argument', `One action may type at most ${MOST_BYTES} bytes into a terminal.`);
  return given.replace(/\r?\n/g, '\r').match(STROKE) ?? [];
}

export async function comeToRest(program: Program, deadline: number): Promise<void> {
  while (program.work() !== undefined && performance.now() < deadline) await sleep(program.pollMs);
}

/** Text that is typed ahead is echoed, even if it is the password that the program is about to ask for. */
async function comeToAsk(program: Program, deadline: number): Promise<void> {
  while (!program.mayTakeText && performance.now() < deadline) {
    await sleep(program.pollMs);
    await comeToRest(program, deadline);
  }
}

export interface Typist {
  /** Told before the text is sent. */
  willEcho(echo: Echo): void;
  isSecret(text: string): void;
  /** What stood before the text that was last typed. */
  lastPrompt(): string;
}

/** Each stroke waits for the answer to the last, as a person does: a program may discard what is typed ahead. */
export async function sendStrokes(program: Program, strokes: string[], deadline: number, typist: Typist) {
  const { screen } = program;
  for (const [index, stroke] of strokes.entries()) {
    const isText = /^\P{Cc}/u.test(stroke);
    if (isText) await comeToAsk(program, deadline);
    const [question, before] = isText ? [screen.question(typist.lastPrompt()), screen.text] : ['', ''];
    if (isText) typist.willEcho({ prompt: screen.prompt, text: stroke });
    program.write(stroke);
    // One character is an answer such as "y", or a command.
    const mayBeSecret = isText && stroke.trim().length > 1;
    if (mayBeSecret || index < strokes.length - 1) await comeToRest(program, deadline);
    if (mayBeSecret && (isHidden(screen, stroke, before) || asksForSecret(question))) typist.isSecret(stroke);
  }
}
