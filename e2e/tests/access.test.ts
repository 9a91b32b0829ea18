// Every request here goes to a daemon or a dev server that this file starts.
import { once } from 'node:events';
import { statSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { WebSocket } from 'ws';
import { Project } from '../testing/project.ts';
import { eventually } from '../testing/rig.ts';

let project: Project;
let port, version, token, reportKey;

const status = () => project.json('status');
const sql = (text) => project.json('query', text);

beforeAll(async () => {
  project = await Project.create();
  project.write('.reticle.json', '\ufeff{\r\n  "origins": ["http://localhost:8000"]\r\n}\r\n');
  await project.cli('call', 'sessions');
  ({ port, version } = await status());
  token = project.pairingToken;
  reportKey = project.read('.reticle/report-key');
});
afterAll(() => project?.remove());

async function post(path, headers) {
  const sent = request({
    host: '127.0.0.1',
    port,
    path,
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
  });
  const [response] = await once(sent.end('{"tool":"tools"}'), 'response');
  return response.resume().statusCode;
}

/** The status of an attempt to open the socket on which tools are called. */
function openCalls(headers) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/calls`, { headers }).on('error', () => {});
  return new Promise((done) => {
    socket.on('open', () => done(101)).on('unexpected-response', (_request, { statusCode }) => done(statusCode));
  }).finally(() => socket.terminate());
}

async function dial(query = `?key=${reportKey}`, options = {}) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/reticle${query}`, options);
  await once(socket, 'open');
  return socket;
}

const hello = (key, rest = {}) => ({
  type: 'hello',
  version,
  kind: 'page',
  key: key.padEnd(16, '.'),
  document: 'd',
  status: { url: `http://localhost/${key}`, title: '', throttled: false, focused: true },
  ...rest,
});
const batch = (...events) => ({
  type: 'events',
  document: 'd',
  events: events.map((event, index) => ({ n: index + 1, at: 1, ...event })),
});

async function joinAs(key) {
  const socket = await dial();
  socket.send(JSON.stringify(hello(key)));
  await once(socket, 'message');
  return socket;
}

async function closeCodeAfter(socket, message) {
  socket.send(typeof message === 'string' || message instanceof Uint8Array ? message : JSON.stringify(message));
  const [code, reason] = await once(socket, 'close');
  return [code, String(reason)];
}

describe.each(['/calls', '/mcp', '/stop'])('%s', (path) => {
  it('needs the pairing token, a local Host and no Origin', async () => {
    const authorization = `Bearer ${token}`;
    const refused = [
      {},
      { authorization: 'Bearer wrong' },
      { authorization: `Bearer ${reportKey}` },
      { authorization, host: 'app.example' },
      { authorization, origin: 'https://app.example' },
    ];
    const ask = (headers) => (path === '/calls' ? openCalls(headers) : post(path, headers));
    expect(await Promise.all(refused.map(ask))).toEqual(refused.map(() => 403));
  });
});

it('answers the holder of the token, which only its owner can read', async () => {
  expect(await openCalls({ authorization: `Bearer ${token}` })).toBe(101);
  if (process.platform !== 'win32')
    expect(statSync(join(project.env.HOME, '.reticle/pairing-token')).mode & 0o777).toBe(0o600);
});

it('tells a client whose token has changed what to do', async () => {
  const file = join(project.env.HOME, '.reticle/pairing-token');
  writeFileSync(file, 'another');
  const { code, stderr } = await project.cli('call', 'sessions').finally(() => writeFileSync(file, token));
  expect([code, stderr]).toEqual([2, expect.stringContaining('run `reticle stop`')]);
});

it('closes a socket for calls that sends something else', async () => {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/calls`, { headers: { authorization: `Bearer ${token}` } });
  await once(socket, 'open');
  expect(await closeCodeAfter(socket, 'null')).toEqual([1008, 'not a known message']);
});

it('admits a page by its key or its listed origin, and says why it refused another', async () => {
  (await dial('', { origin: 'http://localhost:8000' })).close();
  await expect(dial('?key=wrong')).rejects.toThrow('403');
  await expect(dial(undefined, { headers: { host: 'app.example' } })).rejects.toThrow('403');
  await expect(dial('', { origin: 'http://localhost:8001' })).rejects.toThrow('403');
  expect((await project.cli('call', 'sessions')).stdout).toMatch(/localhost:8001.*origins/);
});

// The servers listen on loopback only. A connection to them can still come from this machine's other address.
const localAddress = Object.values(networkInterfaces())
  .flat()
  .find(({ family, internal }) => family === 'IPv4' && !internal)?.address;

it.runIf(localAddress && process.platform === 'linux')(
  'refuses a peer that is not loopback until it is listed',
  async () => {
    project.write(
      'vite.config.js',
      "import { reticle } from 'reticle/vite';\nexport default { plugins: [reticle()] };",
    );
    const origin = await project.serve();
    async function dialRelay(options) {
      const socket = new WebSocket(`${origin}/@reticle/socket`, { origin, ...options });
      await once(socket, 'open');
      socket.close();
    }
    await dialRelay({});
    await expect(dialRelay({ localAddress })).rejects.toThrow('403');
    await expect(dial(undefined, { localAddress })).rejects.toThrow('403');

    project.write('.reticle.json', JSON.stringify({ peers: [localAddress] }));
    await project.cli('call', 'tools');
    await dialRelay({ localAddress });
    (await dial(undefined, { localAddress })).close();
    await expect(dial('', { localAddress })).rejects.toThrow('403');
    project.stopServing();
  },
);

it.each([
  ['flow_save', (flowName) => ({ flowName, since: 0 })],
  ['flow', (flowName) => ({ action: 'load', flowName })],
  ['flow', (flowName) => ({ action: 'delete', flowName })],
  ['baseline', (name) => ({ action: 'save', name })],
  ['screenshot', (name) => ({ name })],
])('lets no name in %s leave its folder', async (tool, argsWith) => {
  const socket = await joinAs('namer');
  for (const name of ['../../package', '..\\..\\package', join(project.root, 'package')])
    expect((await project.json('call', tool, JSON.stringify(argsWith(name)))).error).toMatch(/name.*(letters|match)/i);
  expect(JSON.parse(project.read('package.json'))).toEqual({ private: true, type: 'module' });
  socket.close();
});

it('tells a page of another version which side to restart', async () => {
  expect(await closeCodeAfter(await dial(), hello('old', { version: '0.0.1' }))).toEqual([
    4403,
    expect.stringContaining('Restart the dev server'),
  ]);
});

it('lets no page call a tool, write a verdict or name a session', async () => {
  const attempts = [
    { type: 'command', id: '1', name: 'snapshot', args: {} },
    batch({ type: 'verdict.reached', data: {} }),
    batch({ type: 'signal.emitted', data: { name: 'forged' }, session: 'another' }),
    hello('second'),
  ];
  for (const attempt of attempts) expect((await closeCodeAfter(await joinAs('meddler'), attempt))[0]).toBe(1008);
  expect(await sql("select count(*) as n from events where type not like 'session.%'")).toEqual([{ n: 0 }]);
});

it('closes a socket that sends nonsense, and no other', async () => {
  const bystander = await joinAs('bystander');
  const { pid } = await status();
  const event = fc.record({
    type: fc.constantFrom('signal.emitted', 'request.ended', '__proto__', 'constructor'),
    data: fc.oneof(fc.constant(null), fc.array(fc.jsonValue()), fc.string()),
  });
  const nonsense = fc.oneof(
    fc.uint8Array(),
    fc.json(),
    event.map((bad) => JSON.stringify(batch(bad))),
    fc.nat(60).map((length) => JSON.stringify(batch()).slice(0, length % 40)),
  );
  for (const message of fc.sample(nonsense, { seed: 3, numRuns: 150 }))
    expect((await closeCodeAfter(await joinAs('fuzzer'), message))[0]).toBe(1008);
  expect((await closeCodeAfter(await joinAs('huge'), ' '.repeat(33 * 2 ** 20)))[0]).toBe(1009);

  bystander.send(JSON.stringify(batch({ type: 'signal.emitted', data: { name: 'still here' } })));
  expect(JSON.parse((await once(bystander, 'message'))[0])).toEqual({ type: 'ack', document: 'd', n: 1 });
  expect((await status()).pid).toBe(pid);
  bystander.close();
});

it('closes a socket that reports more than five seconds of events at once', async () => {
  const flood = { ...batch(), events: Array(500_001).fill({ n: 1, at: 1, type: 'panel.opened', data: {} }) };
  expect(await closeCodeAfter(await joinAs('flooder'), flood)).toEqual([
    1011,
    'At most 100000 events a second are taken.',
  ]);
});

it('refuses a session past the limit', async () => {
  await eventually(async () => (await status()).sessions.length === 0);
  const sockets = await Promise.all(Array.from({ length: 256 }, (_, index) => joinAs(`tab-${index}`)));
  expect(await closeCodeAfter(await dial(), hello('one-too-many'))).toEqual([
    4403,
    'At most 256 sessions may be connected.',
  ]);
  for (const socket of sockets) socket.close();
});
