// Command-line programs that the daemon starts, for a lease or a replay.
import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { distFile } from '../../adapters/package-files.ts';
import type { HostOrder } from '../../adapters/terminal/host.ts';
import { UserError } from '../../schema/user-error.ts';
import { sessionIdOf } from '../bridge/session-id.ts';
import { newId, type Session } from '../bridge/session.ts';
import { closeWhenAbandoned } from '../browser/abandonment.ts';
import type { Services } from '../daemon/services.ts';

const MOST_TERMINALS = 32;
const CONNECT_MS = 20_000;

export interface Terminal {
  session: Session;
  /** The position before its first event. */
  since: number;
  /** Resolves once the program and its children have ended. */
  close(): Promise<void>;
}

const closers = new Map<string, () => Promise<void>>();

export const terminalOf = (id: string): Pick<Terminal, 'close'> | undefined => {
  const close = closers.get(id);
  return close && { close };
};

export const closeTerminals = (): Promise<unknown> => Promise.all([...closers.values()].map((close) => close()));

/** Calls go to the session when they name it, or come from `owner`, with whom it closes. */
export async function openTerminal(
  services: Services,
  command: string,
  env: NodeJS.ProcessEnv,
  owner?: string,
): Promise<Terminal> {
  const { sessions, config, root, port, log } = services;
  if (!config.commands?.includes(command))
    throw new UserError('That command is not listed under "commands" in .reticle.json, so Reticle will not start it.', {
      command,
      commands: config.commands ?? [],
    });
  if (closers.size >= MOST_TERMINALS)
    throw new UserError(`At most ${MOST_TERMINALS} programs may run at once. Release one first.`);

  const key = randomUUID();
  const id = sessionIdOf(key);
  const since = log.head;
  const host = fork(distFile('terminal-host.js'), { env, execArgv: [], stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
  const complaint = host.stderr ? text(host.stderr) : '';
  const stopWatching = closeWhenAbandoned(sessions, { sessionId: id, owner, close });
  const ended = new Promise((done) => host.once('exit', done).on('error', done)).then(() => {
    stopWatching();
    closers.delete(id);
    const session = sessions.get(id);
    if (session) sessions.end(session);
    sessions.reserve(id, undefined);
  });
  function close(): Promise<void> {
    if (host.connected) host.disconnect();
    return ended;
  }

  closers.set(id, close);
  sessions.reserve(id, owner ?? newId());
  host.send({ root, command, key, port } satisfies HostOrder);
  const session = await sessions.waitFor(() => (closers.has(id) ? sessions.get(id) : null), CONNECT_MS);
  if (session) return { session, since, close };
  await close();
  throw new UserError('The terminal could not start.', (await complaint).trim());
}
