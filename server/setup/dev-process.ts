import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';
import type { CommandLine } from './package-manager.ts';

const START_LIMIT_MS = 120_000;
const PRINTED_URL = /https?:\/\/(localhost|127\.0\.0\.1):\d+[^\s,]*(?=[\s,])/;

function signalGroup(leader: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-leader, signal);
  } catch {
    // All have ended, though one that left the group may still hold their output open.
  }
}

/** The app's dev script, started for the first verdict or a replay, and stopped with all that it started. */
export class DevProcess {
  readonly #child;
  readonly #name: string;
  readonly #exited: Promise<unknown>;
  readonly #redact;
  #hasExited = false;
  #output = '';

  constructor(
    [program, ...args]: CommandLine,
    folder: string,
    { shell = false, env = process.env, redact = (output: string) => output } = {},
  ) {
    this.#redact = redact;
    this.#name = [program, ...args].join(' ');
    // Its input stays open, because Vite exits when that closes.
    this.#child = spawn(program, args, {
      cwd: folder,
      shell,
      env: { ...env, BROWSER: 'none' },
      detached: process.platform !== 'win32',
    });
    const keep = (chunk: unknown) =>
      (this.#output = (this.#output + stripVTControlCharacters(String(chunk))).slice(-8000));
    this.#child.stdout?.on('data', keep);
    this.#child.stderr?.on('data', keep);
    this.#exited = once(this.#child, 'close')
      .catch(keep)
      .finally(() => (this.#hasExited = true));
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, this.#onSignal);
  }

  get printedUrl(): string | undefined {
    return PRINTED_URL.exec(this.#output)?.[0];
  }

  async until(urlOf: () => string | undefined | Promise<string | undefined>): Promise<string> {
    for (const deadline = Date.now() + START_LIMIT_MS; ; await sleep(50)) {
      const url = await urlOf();
      if (url) return url;
      if (!this.#hasExited && Date.now() < deadline) continue;
      const fate = this.#hasExited ? 'ended before it served the app' : 'did not serve the app with the plugin in time';
      throw new Error(`\`${this.#name}\` ${fate}. It printed:\n${this.#redact(this.#output).trim().slice(-1500)}`);
    }
  }

  async stop(): Promise<void> {
    for (const signal of ['SIGINT', 'SIGTERM']) process.off(signal, this.#onSignal);
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      const { pid } = this.#child;
      if (this.#hasExited || !pid) return;
      if (process.platform === 'win32') spawn.sync('taskkill', ['/pid', String(pid), '/t', '/f']);
      else signalGroup(pid, signal);
      await Promise.race([this.#exited, sleep(5000, undefined, { ref: false })]);
    }
  }

  readonly #onSignal = () => void this.stop().finally(() => process.exit(130));
}
