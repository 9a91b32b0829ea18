// Requests to a project's daemon. Plain `node:http`, because `fetch` takes longer to load than a call takes to run.
import { Agent, request, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import type { Caller, CallOutcome, CallRequest, Progress } from '../schema/calls.ts';
import { LIMITS, SECRET_PREFIX, VERSION } from '../schema/constants.ts';
import { messageOf } from '../schema/user-error.ts';
import { pairingToken } from './credentials.ts';
import { ensureDaemon, runningDaemon, type DaemonInfo } from './daemon-client.ts';
import { linesOf } from './lines.ts';

const agent = new Agent({ keepAlive: true });

export function requestDaemon(
  { port }: DaemonInfo,
  path: string,
  body?: unknown,
  signal?: AbortSignal,
): Promise<IncomingMessage> {
  const headers = {
    authorization: `Bearer ${pairingToken()}`,
    ...(body !== undefined && { 'content-type': 'application/json' }),
  };
  return new Promise((resolve, reject) => {
    request(
      { host: '127.0.0.1', port, path, method: body === undefined ? 'GET' : 'POST', headers, agent, signal },
      resolve,
    )
      .on('error', reject)
      .end(JSON.stringify(body));
  });
}

type Line = CallOutcome | { progress: Progress } | { committed: true };

// The daemon may have been started long before this process, and without them.
const secrets = Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith(SECRET_PREFIX)));

const ATTEMPTS = 3;
const isConnectionLost = (error: unknown) =>
  /^(ECONNRESET|ECONNREFUSED|EPIPE)$/.test((error as NodeJS.ErrnoException).code ?? '');

/** Gives nothing if the daemon went away while the call was still safe to repeat. */
async function callOnce(
  daemon: DaemonInfo,
  call: CallRequest,
  caller: Partial<Caller>,
): Promise<CallOutcome | undefined> {
  let isCommitted = false;
  let outcome: CallOutcome | undefined;
  try {
    const response = await requestDaemon(daemon, '/call', call, caller.signal);
    if (response.statusCode !== 200) return (await json(response)) as CallOutcome;
    for await (const bytes of linesOf(response)) {
      const line = JSON.parse(bytes.toString()) as Line;
      if ('committed' in line) isCommitted = true;
      else if ('progress' in line) caller.progress?.(line.progress);
      else outcome = line;
    }
  } catch (error) {
    if (!isConnectionLost(error)) throw error;
  }
  if (outcome || !isCommitted) return outcome;
  return {
    error:
      'The daemon stopped during this call, which may or may not have taken effect. The next call restarts it: look before you act again.',
  };
}

/** Calls a tool, starting or restarting the daemon as needed. A call that may have taken effect is never sent twice. */
export async function callTool(root: string, given: CallRequest, caller: Partial<Caller> = {}): Promise<CallOutcome> {
  const call = { env: secrets as Record<string, string>, ...given };
  if (Buffer.byteLength(JSON.stringify(call)) > LIMITS.messageBytes)
    return { error: `A call may be at most ${LIMITS.messageBytes / 2 ** 20} MB.` };
  try {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const known = attempt === 0 ? runningDaemon(root) : undefined;
      const outcome = await callOnce(known?.version === VERSION ? known : await ensureDaemon(root), call, caller);
      if (outcome) return outcome;
    }
    return { error: 'The daemon keeps stopping. See .reticle/daemon.log.' };
  } catch (error) {
    return { error: messageOf(error) };
  }
}
