import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { linesOf } from './lines.ts';
import { createMcpServer } from './server.ts';

/** A thin front: it lists tools by itself, and starts or restarts the daemon when one is called. */
export async function serveStdio(root: string): Promise<void> {
  const agent = randomUUID();
  // Loaded by the first call, so that the tool list does not wait for it.
  let requests: Promise<typeof import('../../adapters/daemon-requests.ts')> | undefined;
  const server = createMcpServer(async (tool, args, caller) => {
    const { callTool } = await (requests ??= import('../../adapters/daemon-requests.ts'));
    return callTool(root, { tool, args, agent }, caller);
  });
  // Past its own limit the transport goes deaf, and it copies a long line once for each chunk. `callTool` refuses a large call.
  const lines = Readable.from(linesOf(process.stdin));
  await server.connect(new StdioServerTransport(lines, process.stdout, { maxBufferSize: Infinity }));
  lines.on('end', () => process.exit(0));
}
