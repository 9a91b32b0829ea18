import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { runningDaemon } from '../../adapters/daemon-client.ts';
import { callTool, requestDaemon } from '../../adapters/daemon-requests.ts';
import { linesOf } from '../../adapters/lines.ts';
import { createMcpServer } from './server.ts';

/** Keeps one request open to the running daemon, which releases the agent's leases when it closes. */
function presence(root: string, agent: string): () => void {
  let isHeld = false;
  const drop = () => (isHeld = false);
  return () => {
    const daemon = isHeld ? undefined : runningDaemon(root);
    if (!daemon) return;
    isHeld = true;
    requestDaemon(daemon, `/presence/${agent}`).then((held) => held.on('error', drop).on('close', drop).resume(), drop);
  };
}

/** A thin front: it lists tools by itself, and starts or restarts the daemon when one is called. */
export async function serveStdio(root: string): Promise<void> {
  const agent = randomUUID();
  const announce = presence(root, agent);
  const server = createMcpServer((tool, args, caller) => {
    announce();
    return callTool(root, { tool, args, agent }, caller).finally(announce);
  });
  // Past its own limit the transport goes deaf, and it copies a long line once for each chunk. `callTool` refuses a large call.
  const lines = Readable.from(linesOf(process.stdin));
  await server.connect(new StdioServerTransport(lines, process.stdout, { maxBufferSize: Infinity }));
  lines.on('end', () => process.exit(0));
}
