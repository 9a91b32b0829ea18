import { setTimeout as sleep } from 'node:timers/promises';
import type { Action } from '../../schema/actions.ts';
import { Refusal } from '../../sdk/refusal.ts';
import { encodeKey } from './keys.ts';
import type { Program } from './program.ts';
import { occurrences, type Echo } from './readings.ts';

/** A terminal's input buffer holds 4,095 bytes. It drops the rest, or blocks the writer. */
const MOST_BYTES = 4000;
/** A run of printable text, the escape sequence of a key, or one control character. */
const STROKE = /\P{Cc}+|\u001b[[O][\d;]*[A-Z~]|\p{Cc}/gu; // oxlint-disable-line no-control-regex
const SECRET_PROMPT = /\b(pass(word|phrase|code)|secret|token|api[ _-]?key|pin|otp)\b[^:?›>]{0,60}[:?›>]?\W*$/i;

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

export interface Typist {
  /** Told before the text is sent. */
  willEcho(echo: Echo): void;
  isSecret(text: string): void;
}

/** Each stroke waits for the answer to the last, as a person does: a program may discard what is typed ahead. */
export async function sendStrokes(program: Program, strokes: string[], deadline: number, typist: Typist) {
  const { screen } = program;
  for (const [index, stroke] of strokes.entries()) {
    const isText = /^\P{Cc}/u.test(stroke);
    const [prompt, before] = isText ? [screen.prompt, screen.text] : ['', ''];
    if (isText) typist.willEcho({ prompt, text: stroke });
    program.write(stroke);
    // One character is an answer such as "y", or a command.
    const mayBeSecret = isText && stroke.trim().length > 1;
    if (mayBeSecret || index < strokes.length - 1) await comeToRest(program, deadline);
    if (!mayBeSecret) continue;

    const after = screen.text;
    const hasGrown = (text: string) => occurrences(after, text) > occurrences(before, text);
    const isEchoed = hasGrown(stroke) || screen.prompt.endsWith(stroke);
    // In a full-screen program, keys that are not shown are commands.
    const isHidden = !isEchoed && (!screen.isFullScreen || hasGrown('**') || hasGrown('••'));
    if (isHidden || SECRET_PROMPT.test(prompt.slice(-200))) typist.isSecret(stroke);
  }
}
