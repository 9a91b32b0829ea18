import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Project } from './project.ts';

export type Reply = ReturnType<typeof JSON.parse>;
/** Calls a tool by its name without the prefix, and returns its JSON; a refusal comes back as `{ error }`. */
export type Call = (tool: string, args?: object) => Promise<Reply>;

/** A real MCP client on `reticle mcp`. */
export async function connectAgent({ root, env, bin }: Project): Promise<{ client: Client; call: Call }> {
  const client = new Client({ name: 'example-agent', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [bin, 'mcp'], cwd: root, env }));
  return { client, call: callerOf(client) };
}

/** A real MCP client on the running daemon's HTTP endpoint. */
export async function connectOverHttp({ env, pairingToken }: Project) {
  const requestInit = { headers: { authorization: `Bearer ${pairingToken}` } };
  const transport = new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${env.RETICLE_PORT}/mcp`), {
    requestInit,
  });
  const client = new Client({ name: 'over-http', version: '1' });
  await client.connect(transport);
  return { client, transport, call: callerOf(client) };
}

export const callerOf =
  (client: Client): Call =>
  async (tool, args = {}) => {
    const { content } = await client.callTool({ name: `reticle_${tool}`, arguments: { ...args } }, undefined, {
      timeout: 300_000,
    });
    return JSON.parse((content as { text: string }[])[0]?.text ?? '');
  };
