// A command-line program as a session.
import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { CommandArgs, CommandHandlers, CommandResult } from '../../schema/commands.ts';
import { TERMINAL_SCHEME } from '../../schema/constants.ts';
import type { EventBody, EventData, ReportedType } from '../../schema/events.ts';
import type { SnapshotArgs, SnapshotResult } from '../../schema/page-reads.ts';
import type { Inbound } from '../../schema/wire.ts';
import { Link } from '../../sdk/transport/link.ts';
import { Outbox } from '../../sdk/transport/outbox.ts';
import { dialDaemon, later } from '../process-link.ts';
import { runningDaemon } from '../running-daemon.ts';
import { describeExit, type Launch, type Program } from './program.ts';
import { lastLines } from './screen.ts';
import { comeToRest, sendStrokes, strokesOf } from './typing.ts';
import { Windows } from './windows.ts';

const SNAPSHOT_CHARS = 6000;
const SNAPSHOT_WAIT_MS = 500;
const EXIT_LINES = 14;
/** However much a program prints, the log gets its last lines this often, and this many times for each input. */
const OUTPUT = { everyMs: 250, mostPerInput: 40 };
const MOST_SECRETS = 100;
const LEAST_LEARNED_CHARS = 8;
/** Control+C, as a signal or as the exit code that shells and prompts give it. */
const INTERRUPT = { key: '\x03', signal: 'SIGINT', code: 130 };

export class TerminalSubject extends EventEmitter<{ acted: [summary: string] }> {
  /** When the daemon last asked for anything. */
  usedAt = performance.now();
  readonly #outbox = new Outbox(randomUUID(), Date.now);
  readonly #link: Link;
  readonly #windows: Windows;
  readonly #url: string;
  readonly #secrets: string[] = [];
  #hasNewSecret = false;
  #cause = 'load-1';
  #lastInput = '';
  /** An action's events wait here until it is known whether it typed a secret. */
  #held: EventBody<ReportedType>[] | undefined;
  #output = { timer: undefined as NodeJS.Timeout | undefined, reports: 0, version: 0 };
  #lastSnapshot: string | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(
    readonly program: Program,
    { root, command, key, port }: Launch & { key: string; port: number },
  ) {
    super();
    this.#url = TERMINAL_SCHEME + command;
    this.#windows = new Windows(program, root, this.#url, {
      report: (event) => {
        if (event.type === 'page.checked') this.#reportOutput();
        this.#report(event);
      },
      flush: () => this.#link.flush(),
    });
    const status = { url: this.#url, title: command, throttled: false, focused: true };
    this.#link = new Link({
      outbox: this.#outbox,
      handlers: this.#handlers(),
      dial: () => dialDaemon(root, runningDaemon(root)?.port ?? port),
      introduce: () => ({ kind: 'terminal', key, status }),
      preface: (isReconnect) => this.#preface(isReconnect),
      later,
      warn: () => {},
    });
    this.#report({ type: 'page.opened', data: { url: this.#url } });
    program.on('drawn', () => (this.#output.timer ??= later(() => this.#reportOutput(), OUTPUT.everyMs)));
    program.on('exit', this.#reportExit);
    this.#link.connect();
  }

  get isInUse(): boolean {
    return this.#windows.isOpen;
  }

  /** The person's own keys, which are not logged. */
  passOn(input: string): void {
    this.#startInput('user-1');
    this.#lastInput = input;
    this.program.write(input);
  }

  /** Being closed is no crash. */
  async close(): Promise<void> {
    this.program.off('exit', this.#reportExit);
    this.#report({ type: 'page.left', data: {} });
    this.#link.stop();
    await this.program.stop();
  }

  #handlers(): Partial<CommandHandlers> {
    const using =
      <Args, Result>(handler: (args: Args) => Result) =>
      (args: Args) => {
        this.usedAt = performance.now();
        return handler(args);
      };
    return {
      snapshot: using((args) => this.#snapshot(args)),
      act: using((args) => {
        const result = this.#turn.then(() => this.#act(args));
        this.#turn = result.catch(() => {});
        return result;
      }),
      openWindow: using((spec) => {
        this.#windows.open(spec);
        return {};
      }),
      closeWindow: using(({ id, last }) => {
        this.#windows.close(id, last === true);
        return {};
      }),
    };
  }

  #preface(isReconnect: boolean): Inbound[] {
    const isDue = this.#hasNewSecret || isReconnect;
    this.#hasNewSecret = false;
    return isDue ? [{ type: 'secrets', values: this.#secrets.slice(-MOST_SECRETS) }] : [];
  }

  #report(event: EventBody<ReportedType>): void {
    if (this.#held) return void this.#held.push(event);
    this.#outbox.add(event, this.#cause);
    this.#link.flushSoon();
  }

  #startInput(cause: string): void {
    this.#reportOutput();
    this.#cause = cause;
    this.#output.reports = 0;
  }

  #reportOutput(): void {
    const { screen } = this.program;
    const { timer, reports, version } = this.#output;
    clearTimeout(timer);
    const isNew = screen.version !== version;
    this.#output = { timer: undefined, reports: reports + Number(isNew), version: screen.version };
    if (isNew && reports < OUTPUT.mostPerInput)
      this.#report({ type: 'screen.changed', data: { text: lastLines(screen.text, 5, 240) } });
  }

  readonly #reportExit = () => {
    const { exit, screen } = this.program;
    const isInterrupt = exit?.signal === INTERRUPT.signal || exit?.code === INTERRUPT.code;
    const interrupted = (isInterrupt && this.#lastInput === INTERRUPT.key) || undefined;
    const output = lastLines(screen.text, EXIT_LINES, 1200);
    this.#report({ type: 'process.exited', data: { ...exit, interrupted, output } });
    this.#windows.look();
    this.#link.flush();
  };

  async #snapshot({ scope, diff }: SnapshotArgs): Promise<SnapshotResult> {
    await comeToRest(this.program, performance.now() + SNAPSHOT_WAIT_MS);
    const { screen, exit } = this.program;
    const { row, column } = screen.cursor;
    const route = `${this.#url} (${exit ? describeExit(exit) : `running, cursor at row ${row}, column ${column}`})`;
    const whole = scope === 'scrollback' ? screen.history : screen.highlighted;
    const isUnchanged = diff && whole === this.#lastSnapshot;
    this.#lastSnapshot = whole;
    if (isUnchanged) return { route, mode: 'unchanged' };
    if (whole.length <= SNAPSHOT_CHARS) return { route, tree: whole || '(the screen is empty)' };
    return { route, tree: lastLines(whole, Infinity, SNAPSHOT_CHARS), truncated: true };
  }

  async #act({ id, step, windows, waitMs }: CommandArgs<'act'>): Promise<CommandResult<'act'>> {
    const { program } = this;
    this.#windows.validate(windows);
    const strokesNow = () => strokesOf(step, program.screen.terminal.modes.applicationCursorKeysMode);
    if (strokesNow()[0] !== INTERRUPT.key) await comeToRest(program, performance.now() + waitMs);
    const strokes = strokesNow();
    const started: EventData<'action.started'> = { id, action: step.action, args: step.args, url: this.#url };
    const blocked = program.exit && `the program ${describeExit(program.exit)}`;

    let hasSecret = false;
    this.#startInput(id);
    const held: EventBody<ReportedType>[] = [{ type: 'action.started', data: started }];
    this.#held = held;
    try {
      this.#windows.beginAction(windows);
      if (blocked) {
        // No screen will tell whether it was a secret.
        if (step.action !== 'press') started.secret = true;
        const by = lastLines(program.screen.text, EXIT_LINES, 1200);
        this.#report({ type: 'action.blocked', data: { reason: blocked, by, hasExited: true } });
        return { blocked };
      }
      this.#lastInput = strokes.at(-1) ?? '';
      await sendStrokes(program, strokes, performance.now() + Math.max(waitMs, 1000), {
        willEcho: (echo) => this.#windows.willEcho(echo),
        lastPrompt: () => this.#windows.lastEcho?.prompt ?? '',
        isSecret: (text) => {
          this.#secrets.push(text);
          this.#hasNewSecret = true;
          hasSecret = true;
          // The daemon finds a longer one by itself, and leaves the action's other lines readable.
          if (text.length < LEAST_LEARNED_CHARS) started.secret = true;
        },
      });
      return {};
    } finally {
      this.#held = undefined;
      for (const event of held) this.#report(event);
      this.#windows.endAction();
      const { text, key, value } = step.args ?? {};
      this.emit('acted', `${step.action} ${hasSecret ? 'a secret' : JSON.stringify(text ?? key ?? value)}`);
    }
  }
}
