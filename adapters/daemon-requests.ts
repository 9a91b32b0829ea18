// Requests to a project's daemon. Plain `node:http`, because `fetch` takes longer to load than a request takes to run.
import { request, type IncomingMessage } from 'node:http';
import type { Caller, CallOutcome, CallRequest } from '../schema/calls.ts';
import { SECRET_PREFIX, VERSION } from '../schema/constants.ts';
import { messageOf } from '../schema/user-error.ts';
import { CallSocket } from './call-socket.ts';
import { authorization } from './credentials.ts';
import { ensureDaemon, runningDaemon, type DaemonInfo } from './daemon-client.ts';

export function requestDaemon(
  { port }: DaemonInfo,
  path: string,
  body?: unknown,
  signal?: AbortSignal,
): Promise<IncomingMessage> {
  const headers = { ...authorization(), ...(body !== undefined && { 'content-type': 'application/json' }) };
  return new Promise((resolve, reject) => {
    request({ host: '127.0.0.1', port, path, method: body === undefined ? 'GET' : 'POST', headers, signal }, resolve)
      .on('error', reject)
      .end(JSON.stringify(body));
  });
}

// The daemon may have been started long before this process, and without them.
const secrets = Object.fromEntries(
  Object.entries(process.env).flatMap(([name, value = '']) => (name.startsWith(SECRET_PREFIX) ? [[name, value]] : [])),
);

const ATTEMPTS = 3;
const sockets = new Map<string, CallSocket>();

function socketTo(daemon: DaemonInfo): CallSocket {
  const known = sockets.get(daemon.root);
  const socket = known?.reaches(daemon) ? known : new CallSocket(daemon);
  sockets.set(daemon.root, socket);
  return socket;
}

/** Calls a tool, starting or restarting the daemon as needed. A call that may have taken effect is never sent twice. */
export async function callTool(root: string, call: CallRequest, caller: Partial<Caller> = {}): Promise<CallOutcome> {
  try {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const known = attempt === 0 ? runningDaemon(root) : undefined;
      const daemon = known?.version === VERSION ? known : await ensureDaemon(root);
      const outcome = await socketTo(daemon).call({ env: secrets, ...call }, caller);
      if (outcome) return outcome;
    }
    return { error: 'The daemon keeps stopping. See .reticle/daemon.log.' };
  } catch (error) {
    return { error: messageOf(error) };
  }
}
