import { once } from 'node:events';
import { connect } from 'node:net';
import { readConfig } from '../../adapters/config.ts';
import { isAlive } from '../../adapters/daemon-client.ts';
import { readNote } from '../../adapters/dev-server-notes.ts';
import { readText } from '../../adapters/json-file.ts';
import { pathFrom } from '../../adapters/paths.ts';
import { findRoot } from '../../adapters/project.ts';
import { type App, devScriptOf, findApps, firstFile, versionProblem } from './app.ts';
import { desktopProblem, shellOf } from './desktop.ts';
import { pageProblem } from './page-check.ts';

const REFUSAL_MEMORY_MS = 60_000;

export interface Diagnosis {
  /** The one thing that is wrong, with its fix. */
  problem?: string;
  /** Where the app is served. */
  url?: string;
}

export function devServerUrl(root: string): string | undefined {
  const note = readNote(root, 'dev-server');
  return note && isAlive(note.pid) ? note.url : undefined;
}

/** As `devServerUrl`, but not misled by a killed process that is not yet reaped, or by a reused pid. */
export async function listeningDevServerUrl(root: string): Promise<string | undefined> {
  const url = devServerUrl(root);
  if (!url) return undefined;
  const { hostname, port, protocol } = new URL(url);
  const address = { host: hostname.replace(/[[\]]/g, ''), port: Number(port || (protocol === 'https:' ? 443 : 80)) };
  const socket = connect(address);
  try {
    await once(socket, 'connect');
    return url;
  } catch {
    return undefined;
  } finally {
    socket.destroy();
  }
}

/** A refused page dials again and again, so a refusal that still matters is a recent one. */
export function relayRefusal(root: string): string | undefined {
  const refusal = readNote(root, 'refusal');
  if (!refusal || Date.now() - refusal.at > REFUSAL_MEMORY_MS) return undefined;
  const { kind, value } = refusal;
  if (readConfig(root)[`${kind}s`]?.includes(value)) return undefined;
  // The page chose this text, so nothing but an address is repeated.
  const named = /^[\w.:/[\]-]{1,100}$/.test(value) ? value : 'an unreadable address';
  return kind === 'peer'
    ? `The dev server refused a peer at ${named}. If that is your own machine or container, add it to "peers" in .reticle.json.`
    : `The dev server refused a page at ${named}. Open the app on localhost, or if that origin is yours, add it to "origins" in .reticle.json.`;
}

function isWired({ folder, bundler, configFile }: App, root: string): boolean {
  if (bundler === 'none') return Boolean(readConfig(root).origins?.length);
  if (bundler === 'webpack') return Boolean(firstFile(folder, ['src/reticle-dev.js', '.reticle.json']));
  const code = configFile ? readText(configFile).replace(/^\s*\/\/.*/gm, '') : '';
  return code.includes(`reticle/${bundler}`);
}

/** Checks, in the order in which a user would fix them, what must hold for a tab to connect. */
export async function diagnose(
  root: string,
  options: { url?: string; app?: App; timeoutMs: number },
): Promise<Diagnosis> {
  const apps = options.app ? [options.app] : findApps(root);
  const app = apps.find((it) => isWired(it, findRoot(it.folder))) ?? apps[0]!;
  const unsupported = versionProblem(app);
  if (unsupported) return { problem: unsupported };
  // Its dev server's page is of no use in a browser, which has no IPC.
  if (!options.url && shellOf(app) && (!app.configFile || isWired(app, findRoot(app.folder))))
    return { problem: desktopProblem(app) };
  const ownUrl =
    (await listeningDevServerUrl(root)) ?? (app.bundler === 'none' ? readConfig(root).origins?.[0] : undefined);
  const url = options.url ?? ownUrl;
  if (!url && !isWired(app, findRoot(app.folder))) {
    return { problem: 'This project is not wired for Reticle. Run `reticle init`.' };
  }
  if (!url && findRoot(app.folder) !== root) {
    const folder = pathFrom(root, app.folder);
    return { problem: `The app in ${folder} is a project of its own. Run Reticle with \`--root ${folder}\`.` };
  }
  if (!url) {
    const start = `its "${devScriptOf(app) ?? 'dev'}" script`;
    return app.bundler === 'webpack'
      ? {
          problem: `No page has dialled. Start the app with ${start}, then open it or call reticle_navigate with its URL.`,
        }
      : {
          problem: `No dev server is running with the plugin. Start the app with ${start}, or restart it if it predates the plugin.`,
        };
  }
  const problem = await pageProblem(root, app, url, options.timeoutMs);
  return { url, problem };
}
