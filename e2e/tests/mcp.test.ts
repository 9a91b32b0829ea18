import { afterAll, beforeAll, expect, test } from 'vitest';
import { Project } from '../testing/project.ts';

let project, token;
beforeAll(async () => {
  project = await Project.create();
  await project.cli('call', 'tools');
  token = project.pairingToken;
});
afterAll(() => project.remove());

const send = (method, body?, headers = {}) =>
  fetch(`http://127.0.0.1:${project.env.RETICLE_PORT}/mcp`, {
    method,
    body,
    headers: {
      authorization: `Bearer ${token}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      ...headers,
    },
  });
const message = (method, params?) => JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });

test('ends a session for a client that names a content type on every request', async () => {
  const clientInfo = { name: 'plain', version: '1' };
  const opened = await send(
    'POST',
    message('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo }),
  );
  expect(await opened.text()).toContain('"protocolVersion":"2025-06-18"');
  const session = { 'mcp-session-id': opened.headers.get('mcp-session-id') };
  expect((await send('POST', message('ping'), { ...session, 'mcp-protocol-version': '1999-01-01' })).status).toBe(400);
  expect((await send('DELETE', undefined, session)).status).toBe(200);
  expect((await send('POST', message('ping'), session)).status).toBe(404);
});

test("answers broken JSON with JSON-RPC's parse error", async () => {
  const response = await send('POST', '{"jsonrpc":');
  expect([response.status, await response.json()]).toMatchObject([400, { jsonrpc: '2.0', error: { code: -32_700 } }]);
});
