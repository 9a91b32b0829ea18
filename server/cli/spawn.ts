import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { constants } from 'node:os';
import { relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ensureDaemon } from '../../adapters/daemon-client.ts';
import { Display } from '../../adapters/terminal/display.ts';
import { describeExit, Program } from '../../adapters/terminal/program.ts';
import { TerminalSubject } from '../../adapters/terminal/subject.ts';
import { UserError } from '../../schema/user-error.ts';
import { sessionIdOf } from '../bridge/session-id.ts';
import { EXIT, print, printable, quote, type Run } from './command.ts';

/** The command as it would be run from the project's root, which is where a replay starts it. */
function commandLine(root: string, words: string[]): string {
  const folder = relative(root, process.cwd());
  const isBelowRoot = folder !== '' && !folder.startsWith('..');
  return (isBelowRoot ? `cd ${quote(folder)} && ` : '') + words.map(quote).join(' ');
}

const sizeOf = ({ columns, rows }: NodeJS.WriteStream) => ({
  cols: Math.max(columns, 20),
  rows: Math.max(rows - 1, 2),
});

/** Lets the person see the program and type into it. Resolves when they press a key after it has ended. */
function attend(subject: TerminalSubject, sessionId: string): { display: Display; dismissal: Promise<void> } {
  const { stdin, stdout } = process;
  const { program } = subject;
  let doing = 'waiting for an agent';
  const state = () => (program.exit ? `${describeExit(program.exit)} · any key closes` : doing);
  const display = new Display(stdout, program.screen, () => `Reticle · ${sessionId} · ${state()}`);
  process.on('exit', () => display.close());
  subject.on('acted', (summary) => {
    doing = `agent: ${summary}`;
    display.refresh();
  });
  program.on('drawn', () => display.refresh()).on('exit', () => display.refresh());
  stdout.on('resize', () => program.resize(sizeOf(stdout).cols, sizeOf(stdout).rows));
  const dismissal = new Promise<void>((done) => {
    if (!stdin.isTTY) return;
    stdin.setRawMode(true).setEncoding('utf8');
    stdin.on('data', (keys: string) => (program.exit ? done() : subject.passOn(keys)));
  });
  return { display, dismissal };
}

/** The session outlives its program, so that the exit code and the last screen can still be judged. */
async function outlive(subject: TerminalSubject, lingerMs: number): Promise<void> {
  await once(subject.program, 'exit');
  subject.usedAt = performance.now();
  while (subject.isInUse || performance.now() - subject.usedAt < lingerMs) await sleep(50);
}

export const spawn: Run<{ linger: string }> = async ({ root, args, options }) => {
  const lingerMs = Number(options.linger) * 1000;
  if (!(lingerMs >= 0)) throw new UserError('--linger takes a number of seconds.');
  const isWatched = process.stdout.isTTY && !options.json;
  const launch = { root, command: commandLine(root, args), ...(isWatched && sizeOf(process.stdout)) };
  const { port } = await ensureDaemon(root);
  const key = randomUUID();
  const sessionId = sessionIdOf(key);
  const signalled = ['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal));
  const program = await Program.start(launch);
  process.on('exit', () => program.kill());
  const subject = new TerminalSubject(program, { ...launch, key, port });

  const person = isWatched ? attend(subject, sessionId) : undefined;
  if (!person) print(options, { sessionId, command: launch.command }, `Session ${sessionId} runs ${launch.command}`);
  await Promise.race([outlive(subject, lingerMs), ...signalled, ...(person ? [person.dismissal] : [])]);

  const { exit } = program;
  await subject.close();
  person?.display.close();
  // Only a person gets the last screen: piped, it would bypass redaction.
  if (person) console.log(printable(program.screen.text));
  else if (exit) print(options, exit, `The program ${describeExit(exit)}.`);
  const signal = exit?.signal && 128 + constants.signals[exit.signal as NodeJS.Signals];
  process.exit(exit?.code ?? (signal || EXIT.fail));
};
