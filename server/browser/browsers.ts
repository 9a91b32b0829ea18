import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Page } from 'playwright-core';
import { BROWSER_ARGS, findBrowser } from '../../adapters/find-browser.ts';
import { messageOf, UserError } from '../../schema/user-error.ts';

const IDLE_CLOSE_MS = 5 * 60_000;
const CONNECT_LIMIT_MS = 10_000;
const CLOSE_LIMIT_MS = 3000;

/** `remote` is the browser at `RETICLE_CDP_URL`. */
type Mode = 'headless' | 'headed' | 'remote';

/** Playwright's messages go on with a call log. */
export const briefly = (error: unknown): string =>
  (messageOf(error).split('\n')[0] ?? '').replace(/^[\w.]+: (Error: )?/, '').slice(0, 300);

/** Chromium may never finish closing a page that is navigating. */
export const closeQuietly = (closable: { close(): Promise<void> }): Promise<void> =>
  Promise.race([closable.close().catch(() => {}), sleep(CLOSE_LIMIT_MS, undefined, { ref: false })]);

async function start(mode: Mode): Promise<Browser> {
  const { chromium } = await import('playwright-core');
  if (mode === 'remote') {
    return chromium
      .connectOverCDP(process.env.RETICLE_CDP_URL ?? '', { timeout: CONNECT_LIMIT_MS, noDefaults: true })
      .catch((error) => {
        throw new UserError(
          'No browser answers at RETICLE_CDP_URL. Start it with --remote-debugging-port, or unset the variable and run `reticle stop`.',
          briefly(error),
        );
      });
  }
  const executablePath = findBrowser() ?? chromium.executablePath();
  if (!existsSync(executablePath))
    throw new UserError(
      'No browser was found. Install Chrome, Chromium or Edge, or set RETICLE_BROWSER to the path of one and run `reticle stop`.',
    );
  // Playwright drives it through a pipe, and Chromium exits when that closes: even a killed daemon leaves none behind.
  const options = { handleSIGINT: false, handleSIGTERM: false, args: BROWSER_ARGS };
  return chromium.launch({ ...options, executablePath, headless: mode === 'headless' }).catch((error) => {
    const fix = mode === 'headed' ? ' With no display, use --headless.' : '';
    throw new UserError(`The browser at ${executablePath} could not start.${fix}`, briefly(error));
  });
}

async function openBlank(browser: Browser, mode: Mode): Promise<Page> {
  const context = await browser.newContext({ viewport: mode === 'headed' ? null : undefined });
  return (await context.newPage()).once('crash', () => void closeQuietly(context));
}

interface Loan {
  browser: Browser;
  /** A blank page that nobody has used, in a context of its own. */
  newPage(): Promise<Page>;
  giveBack(): void;
}

interface Running {
  browser: Promise<Browser>;
  /** The next page, opened ahead: starting its process takes as long as several steps of a flow. */
  spare?: Promise<Page | undefined>;
  users: number;
  idleTimer?: NodeJS.Timeout;
}

/** A daemon's browsers. Each starts when it is first needed, and closes once nobody has used it for a while. */
export class Browsers {
  readonly #running = new Map<Mode, Running>();

  async borrow({ headed = false } = {}): Promise<Loan> {
    const mode = process.env.RETICLE_CDP_URL ? 'remote' : headed ? 'headed' : 'headless';
    const running = this.#running.get(mode) ?? this.#start(mode);
    clearTimeout(running.idleTimer);
    running.users++;
    const browser = await running.browser;
    const newPage = async () => {
      const { spare } = running;
      running.spare = undefined;
      const page = await spare;
      return page && !page.isClosed() ? page : openBlank(browser, mode);
    };
    const giveBack = () => {
      if (mode === 'headless') running.spare ??= openBlank(browser, mode).catch(() => undefined);
      if (--running.users > 0) return;
      running.idleTimer = setTimeout(() => void this.#stop(mode, running), headed ? 0 : IDLE_CLOSE_MS).unref();
    };
    return { browser, newPage, giveBack };
  }

  /** Starts the browser and a page for a tab that is about to be opened, which reports any failure. */
  warmUp(): void {
    this.borrow().then(
      ({ giveBack }) => giveBack(),
      () => {},
    );
  }

  async close(): Promise<void> {
    await Promise.all([...this.#running].map(([mode, running]) => this.#stop(mode, running)));
  }

  #start(mode: Mode): Running {
    const running = { browser: start(mode), users: 0 };
    const forget = () => this.#forget(mode, running);
    running.browser.then((browser) => browser.once('disconnected', forget), forget);
    this.#running.set(mode, running);
    return running;
  }

  #forget(mode: Mode, running: Running): void {
    if (this.#running.get(mode) === running) this.#running.delete(mode);
  }

  /** Closing a remote browser only disconnects from it. */
  #stop(mode: Mode, running: Running): Promise<void> {
    this.#forget(mode, running);
    return running.browser.then(closeQuietly, () => {});
  }
}
