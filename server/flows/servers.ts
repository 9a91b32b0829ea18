// The app's servers: those that are running, or else those that `.reticle.json` says how to start.
import { exec } from 'node:child_process';
import type { Config } from '../../schema/config.ts';
import { messageOf, UserError } from '../../schema/user-error.ts';
import { appIn, devScriptOf } from '../setup/app.ts';
import { DevProcess } from '../setup/dev-process.ts';
import { devServerUrl } from '../setup/diagnosis.ts';
import { commandLine, managerOf } from '../setup/package-manager.ts';

const ANSWER_WAIT_MS = 30_000;
const RESET_LIMIT_MS = 120_000;
const MOST_REDACTED_CHARS = 100_000;

/** Nothing while the server is down, or its proxy cannot reach it. */
async function ask(url: string): Promise<Response | undefined> {
  const signal = AbortSignal.timeout(ANSWER_WAIT_MS);
  const response = await fetch(url, { redirect: 'manual', headers: { accept: 'text/html' }, signal }).catch(() => {});
  await response?.body?.cancel();
  return response && response.status < 502 ? response : undefined;
}

async function servesPage(url: string | undefined): Promise<string | undefined> {
  const response = url === undefined ? undefined : await ask(url);
  const isPage = response?.ok
    ? response.headers.get('content-type')?.includes('html')
    : response?.headers.has('location');
  return isPage ? url : undefined;
}

async function answering(urls: (string | undefined)[]): Promise<string | undefined> {
  for (const url of urls) if (url && (await ask(url))) return url;
  return undefined;
}

/** Such a URL would never answer, and be waited for in vain. */
function checkUrl(url: string): void {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new UserError('A "url" in .reticle.json is a full http or https URL, such as http://localhost:5173.', url);
}

interface Where {
  given?: string;
  /** Where an open tab shows the app. */
  likely?: string;
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  /** For a caller that shows a failure's details. It comes before the cut, for half a secret is not recognised. */
  redact?: (output: string) => string;
}

export class Servers {
  readonly #started: DevProcess[] = [];
  #url: Promise<string> | undefined;

  constructor(
    private readonly root: string,
    private readonly config: Config,
    private readonly where: Where,
  ) {}

  /** Nothing is started until a flow asks for the address. */
  readonly url = (): Promise<string> =>
    (this.#url ??= this.#reach().catch((error: unknown) => {
      throw error instanceof UserError
        ? error
        : new UserError("The app's servers could not be started.", messageOf(error));
    }));

  async #commands(): Promise<{ command: string; url?: string }[]> {
    const { start } = this.config;
    if (start !== undefined)
      return [start].flat().map((entry) => (typeof entry === 'string' ? { command: entry } : entry));
    const app = appIn(this.root);
    const script = devScriptOf(app);
    if (!script) throw new UserError('The app is not running. Give its URL, or set "start" in .reticle.json.');
    return [{ command: commandLine(await managerOf(app), 'run', [script]).join(' ') }];
  }

  async #reach(): Promise<string> {
    const { root, config, where } = this;
    if (where.given !== undefined) return where.given;
    if (config.url !== undefined) checkUrl(config.url);
    const running = await answering([where.likely, config.url, devServerUrl(root)]);
    if (running) return running;
    for (const { command, url } of await this.#commands()) {
      if (url !== undefined) checkUrl(url);
      if (url && (await ask(url))) continue;
      const started = new DevProcess([command], root, { shell: true, env: where.env, redact: where.redact });
      this.#started.push(started);
      if (!url) continue;
      await started.until(() => {
        where.signal?.throwIfAborted();
        return answering([url]);
      });
    }
    // A backend prints an address too, so a printed one must serve a page.
    const last = this.#started.at(-1);
    const find = async () => {
      where.signal?.throwIfAborted();
      const known = config.url ?? devServerUrl(root);
      return known ? answering([known]) : servesPage(last?.printedUrl);
    };
    const url = await (last ? last.until(find) : find());
    if (!url) throw new UserError('The address of the app is not known. Set "url" in .reticle.json.');
    return url;
  }

  async reset(url: string | undefined): Promise<void> {
    const { reset } = this.config;
    const { env, signal, redact = (output) => output } = this.where;
    if (reset === undefined) return;
    const options = {
      cwd: this.root,
      env: { ...env, RETICLE_URL: url && new URL(url).origin },
      timeout: RESET_LIMIT_MS,
      maxBuffer: 2 ** 26,
      signal,
    };
    const endOf = (output: string) => redact(output.slice(-MOST_REDACTED_CHARS)).trim().slice(-1000);
    await new Promise<void>((resolve, reject) => {
      exec(reset, options, (error, stdout, stderr) =>
        error
          ? reject(new UserError('The reset command failed.', endOf(stderr || stdout || error.message)))
          : resolve(),
      );
    });
  }

  async stop(): Promise<void> {
    await Promise.all(this.#started.splice(0).map((started) => started.stop()));
  }
}
