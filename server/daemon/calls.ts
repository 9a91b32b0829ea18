// A client's socket, on which it calls tools. It lives as long as the client, so even a sudden death is noticed.
import type { WebSocket } from 'ws';
import type { Caller, ToClient, ToDaemon } from '../../schema/calls.ts';
import { CLOSE_MALFORMED } from '../../schema/constants.ts';
import { isRecord, parseJson } from '../../schema/matching.ts';
import { answerCall } from '../tools/dispatch.ts';
import type { Services } from './services.ts';

export function serveCalls(socket: WebSocket, services: Services, onCall: () => void): void {
  const running = new Map<number, AbortController>();
  const agents = new Set<string>();
  const send = (message: ToClient) => new Promise((sent) => socket.send(JSON.stringify(message), sent));

  async function answer(id: number, call: unknown): Promise<void> {
    onCall();
    if (isRecord(call) && typeof call.agent === 'string') agents.add(call.agent);
    const cancel = new AbortController();
    running.set(id, cancel);
    const caller: Caller = {
      signal: cancel.signal,
      commit: () => send({ id, committed: true }),
      progress: (progress) => void send({ id, progress }),
    };
    const outcome = await answerCall(services, call, caller);
    running.delete(id);
    await send({ id, outcome });
  }

  socket.on('message', (bytes: Buffer) => {
    const message = parseJson(bytes.toString()) as ToDaemon | undefined;
    if (typeof message?.id !== 'number') socket.close(CLOSE_MALFORMED, 'not a known message');
    else if ('call' in message) void answer(message.id, message.call);
    else running.get(message.id)?.abort();
  });
  socket.on('close', () => {
    for (const cancel of running.values()) cancel.abort();
    for (const agent of agents) services.sessions.emit('agentLeft', agent);
  });
}
