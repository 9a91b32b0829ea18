import { spawn } from 'node:child_process';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { VERSION } from '../schema/constants.ts';
import { UserError } from '../schema/user-error.ts';
import { withoutGitVariables } from './git-variables.ts';
import { distFile } from './package-files.ts';
import { statePath } from './project.ts';
import { runningDaemon, type DaemonInfo } from './running-daemon.ts';

export * from './running-daemon.ts';

/** A daemon's exit code when another one holds the project's lock. */
export const EXIT_LOCKED = 75;
const START_LIMIT_MS = 30_000;
/** The only options that a daemon inherits: under Yarn's Plug'n'Play, Node cannot read this package without them. */
const PLUG_AND_PLAY_OPTION = /--[\w-]+ ("[^"]*\.pnp\.[^"]*"|\S*\.pnp\.\S*)/g;

const isListening = (port: number) =>
  new Promise<boolean>((done) => {
    const socket = connect(port, '127.0.0.1', () => (socket.destroy(), done(true))).on('error', () => done(false));
  });

/** As `runningDaemon`, but not misled by a killed process that is not yet reaped, or by a reused pid. */
export async function listeningDaemon(root: string): Promise<DaemonInfo | undefined> {
  const info = runningDaemon(root);
  return info && (await isListening(info.port)) ? info : undefined;
}

/** Resolves once the new process is ready, or has found another in its place. */
function launch(root: string, port: number | undefined): Promise<void> {
  const isPlainNode = !process.versions.electron && !process.versions.bun;
  const env = {
    ...withoutGitVariables(process.env),
    NODE_OPTIONS: process.env.NODE_OPTIONS?.match(PLUG_AND_PLAY_OPTION)?.join(' ') ?? '',
    ...(port && !process.env.RETICLE_PORT && { RETICLE_PORT: String(port) }),
  };
  const child = spawn(isPlainNode ? process.execPath : 'node', [distFile('daemon.js'), root], {
    cwd: root,
    env,
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let complaint = '';
  child.stderr.on('data', (chunk) => (complaint += chunk));
  return new Promise<void>((resolve, reject) => {
    child.stdout.once('data', () => resolve());
    child.once('error', reject);
    child.once('close', (code) =>
      code === EXIT_LOCKED ? resolve() : reject(new UserError(`The daemon could not start: ${complaint.trim()}`)),
    );
  }).finally(() => {
    child.stdout.destroy();
    child.stderr.destroy();
    child.unref();
  });
}

const starting = new Map<string, Promise<DaemonInfo>>();

async function start(root: string, port: number | undefined): Promise<DaemonInfo> {
  for (let attempt = 0, deadline = Date.now() + START_LIMIT_MS; Date.now() < deadline; attempt++) {
    const info = await listeningDaemon(root);
    if (info && info.version !== VERSION) {
      throw new UserError(
        `The daemon is version ${info.version} and this client is ${VERSION}. Run \`reticle stop\`, and restart whichever is older.`,
      );
    }
    if (info) return info;
    // The holder of the lock may be starting or exiting, so try again now and then.
    await (attempt % 40 === 0 ? launch(root, port) : sleep(25));
  }
  throw new UserError(`A daemon holds the lock in ${statePath(root)} but does not answer. Run \`reticle stop\`.`);
}

/** The project's daemon, started if need be. */
export function ensureDaemon(root: string, { port }: { port?: number } = {}): Promise<DaemonInfo> {
  const started = starting.get(root) ?? start(root, port).finally(() => starting.delete(root));
  starting.set(root, started);
  return started;
}
