import type { Sessions } from '../bridge/sessions.ts';

const UNUSED_CLOSE_MS = 30 * 60_000;

interface Lease {
  sessionId: string;
  owner?: string;
  /** A person may be using it with no call. */
  isWatched?: boolean;
  close(): Promise<void>;
}

/** Closes a leased tab or program when its owner leaves, or no call has used it for long. Returns its teardown. */
export function closeWhenAbandoned(sessions: Sessions, { sessionId, owner, isWatched, close }: Lease): () => void {
  function onAgentLeft(agent: string): void {
    if (agent === owner) void close();
  }
  const timer = setInterval(() => {
    if (!isWatched && Date.now() - (sessions.get(sessionId)?.lastAskedAt ?? 0) > UNUSED_CLOSE_MS) void close();
  }, UNUSED_CLOSE_MS / 10).unref();
  sessions.on('agentLeft', onAgentLeft);
  return () => {
    clearInterval(timer);
    sessions.off('agentLeft', onAgentLeft);
  };
}
