import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import type { IPty } from '@lydell/node-pty';
import { WORK_HORIZON_MS } from '../../schema/constants.ts';
import { messageOf, UserError } from '../../schema/user-error.ts';
import { followOutput } from './output.ts';
import { activityOf, hasConnection, offspringOf, watchesInput } from './process-tree.ts';
import { Screen } from './screen.ts';

export interface Exit {
  code?: number;
  signal?: string;
}

export interface Launch {
  root: string;
  /** A line for the shell. */
  command: string;
  cols?: number;
  rows?: number;
}

/** How long a program must be silent to be at rest: known to be asleep at a prompt, at a prompt, or anywhere else. */
const QUIET_MS = { asleep: 2, prompt: 40, elsewhere: 200 };
/** With no way to tell that a program is busy, its first output gets this long. */
const FIRST_OUTPUT_MS = 3000;
/** Past this much undrawn output, the program is made to wait. */
const MOST_UNDRAWN_CHARS = 128 * 1024;
const HANG_UP_MS = 500;
/** Bash gives way to its last command. Debian's `sh` stays as the parent, and then its own ending would be judged. */
const SHELL: [string, ...string[]] = existsSync('/bin/bash') ? ['/bin/bash', '--posix'] : ['/bin/sh'];

const signalName = (signal: number) =>
  Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ?? String(signal);

export const describeExit = ({ code, signal }: Exit): string =>
  signal ? `was ended by ${signal}` : `exited with code ${code}`;

function kill(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}

/** A program in a pseudo-terminal, with the screen that it draws. */
export class Program extends EventEmitter<{ drawn: []; exit: [] }> {
  readonly screen: Screen;
  /** Set once all of its output has been drawn. */
  exit: Exit | undefined;
  readonly #catchUp: () => void;
  #undrawnChars = 0;
  #inputAt = performance.now();
  #outputAt = 0;

  private constructor(
    private readonly pty: IPty,
    private readonly mark: string,
  ) {
    super();
    this.screen = new Screen(pty.cols, pty.rows);
    // The emulator answers the program's questions, such as where the cursor is.
    this.screen.terminal.onData((answer) => this.exit || pty.write(answer));
    this.#catchUp = followOutput(pty, (output) => this.#draw(output));
    pty.onExit(({ exitCode, signal }) =>
      this.screen.write('', () => {
        this.exit = signal ? { signal: signalName(signal) } : { code: exitCode };
        this.emit('exit');
      }),
    );
  }

  static async start({ root, command, cols = 100, rows = 30 }: Launch): Promise<Program> {
    const { spawn } = await import('@lydell/node-pty').catch((error: unknown) => {
      throw new UserError(
        `Command-line programs need the optional package @lydell/node-pty. Install again with optional dependencies. ${messageOf(error)}`,
      );
    });
    const mark = randomUUID();
    const env = { ...process.env, RETICLE_TERMINAL: mark };
    const options = { name: 'xterm-256color', cwd: root, env, cols, rows };
    const pty =
      process.platform === 'win32'
        ? spawn(process.env.ComSpec ?? 'cmd.exe', `/d /s /c "${command}"`, options)
        : spawn(SHELL[0], [...SHELL.slice(1), '-c', command], options);
    return new Program(pty, mark);
  }

  get quietMs(): number {
    return performance.now() - Math.max(this.#inputAt, this.#outputAt);
  }

  /** How soon to look again: at once after input, and more slowly as the answer takes longer. */
  get pollMs(): number {
    return Math.min(1 + (performance.now() - this.#inputAt) / 20, 25);
  }

  /** False while the program is known to be busy with something other than its input. */
  get mayTakeText(): boolean {
    if (this.exit || process.platform !== 'linux') return true;
    const isWatching = watchesInput(this.pty.pid);
    return isWatching === true || this.#isAtPrompt(isWatching);
  }

  write(input: string): void {
    this.#inputAt = performance.now();
    if (!this.exit) this.pty.write(input);
  }

  resize(cols: number, rows: number): void {
    this.screen.terminal.resize(cols, rows);
    if (!this.exit) this.pty.resize(cols, rows);
  }

  /**
   * Why the program is not at rest. As in a page, timers and further output count as work for a second after the input.
   * `isLastCall` counts them at any age, so that a program that is merely slow is not taken for a wrong one.
   */
  work(isLastCall = false): string | undefined {
    if (this.exit) return undefined;
    const { quietMs } = this;
    if (this.#undrawnChars > 0 || quietMs < QUIET_MS.asleep) return 'the program is printing';
    const activity = activityOf(this.pty.pid);
    if (activity === 'running') return 'the program is running';
    // It may have answered and gone to sleep while this process was not running.
    this.#catchUp();
    if (this.#undrawnChars > 0) return 'the program is printing';
    if (!activity && this.#outputAt === 0 && quietMs < FIRST_OUTPUT_MS) return 'the program is starting';
    if (!isLastCall && performance.now() - this.#inputAt > WORK_HORIZON_MS) return undefined;
    if (activity === 'timer') return 'the program is waiting on a timer';
    const isAsking = activity === 'reading' || this.#isAtPrompt(watchesInput(this.pty.pid));
    if (isLastCall && activity === 'waiting' && hasConnection(offspringOf(this.pty.pid, this.mark)))
      return 'the program has a network connection open';
    if (isLastCall) return isAsking ? undefined : 'the program has neither prompted nor exited';
    const hasAnswered = this.#outputAt > this.#inputAt;
    const neededMs = isAsking && hasAnswered ? QUIET_MS[activity ? 'asleep' : 'prompt'] : QUIET_MS.elsewhere;
    return quietMs < neededMs ? 'the program may print more' : undefined;
  }

  /** Hangs up, as closing a terminal does, and then ends whatever is left. */
  async stop(): Promise<void> {
    if (!this.exit && process.platform !== 'win32') {
      kill(-this.pty.pid, 'SIGHUP');
      await once(this, 'exit', { signal: AbortSignal.timeout(HANG_UP_MS) }).catch(() => {});
    }
    this.kill();
  }

  kill(): void {
    const { pid } = this.pty;
    if (process.platform === 'win32') {
      if (!this.exit) execFileSync('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore' });
      return;
    }
    kill(-pid, 'SIGKILL');
    for (const child of offspringOf(pid, this.mark)) kill(child, 'SIGKILL');
  }

  /** "Deploying... " looks like a prompt too. A full-screen program may poll for keys between its sleeps. */
  #isAtPrompt(isWatching: boolean | undefined): boolean {
    return this.screen.isFullScreen || (isWatching !== false && this.screen.isAtPrompt);
  }

  #draw(output: string | Buffer): void {
    this.#undrawnChars += output.length;
    if (this.#undrawnChars > MOST_UNDRAWN_CHARS) this.pty.pause();
    this.screen.write(output, () => {
      this.#undrawnChars -= output.length;
      this.#outputAt = performance.now();
      if (this.#undrawnChars === 0) this.pty.resume();
      this.emit('drawn');
    });
  }
}
