import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { headersAt, isTagged, startBackend } from '../testing/backend.ts';
import { freePort, PACKAGE, Project } from '../testing/project.ts';
import { eventually, startRig } from '../testing/rig.ts';

const TEMPLATE = join(PACKAGE, 'e2e/backends');
const DONE = { text: 'Done' };

const placeOf = (file, text) => {
  const lines = readFileSync(join(TEMPLATE, file), 'utf8').split('\n');
  return `${file}:${lines.findIndex((line) => line.includes(text)) + 1}`;
};
const BROKEN = placeOf('handlers.mjs', 'order.customer');

let rig, tab;
const servers = {};

async function serve(file, env) {
  const server = await startBackend(rig.project, file, env);
  await eventually(() => isTagged(`${server.origin}/api/fine`));
  return server;
}

beforeAll(async () => {
  const [closed, proxied] = [await freePort(), await freePort()];
  const env = { UPSTREAM: `http://127.0.0.1:${closed}`, PROXIED: `http://127.0.0.1:${proxied}` };
  rig = await startRig(TEMPLATE, (project) => Object.assign(project.env, env));
  tab = await rig.open();
  [servers.http, servers.express, servers.fastify] = await Promise.all([
    serve('http.mjs', { SURVIVES: '1', PORT: String(proxied) }),
    serve('express.mjs'),
    serve('fastify.mjs'),
  ]);
});
afterAll(async () => {
  for (const { child } of Object.values(servers)) child.kill();
  await rig.stop();
});

async function send(request, until = DONE) {
  await tab.page.fill('input', request);
  await tab.page.evaluate(() => (document.querySelector('p').textContent = ''));
  // No sessionId: the backends beside the tab must not make the call ambiguous.
  return rig.call('act_and_wait', { target: { role: 'button' }, action: 'click', until, timeout_ms: 20_000 });
}

describe.each(['http', 'express', 'fastify', 'vite'])('%s', (name) => {
  const api = (route) => `${servers[name]?.origin ?? ''}/api/${route}`;

  test('a healthy request is a plain yes', async () => {
    const verdict = await send(`POST ${api('fine')}`);
    expect(verdict.verified).toBe('yes');
    expect(verdict.backend).toBeUndefined();
  });

  test.each(['POST $ fetch', 'GET $ xhr'])('an exception is named by file and line: %s', async (request) => {
    expect(await send(request.replace('$', api('broken')))).toMatchObject({
      verified: 'no',
      failedAt: BROKEN,
      evidence: { status: 500 },
      backend: [expect.stringMatching(/TypeError: Cannot read properties of undefined/)],
    });
  });

  test('a programming error that is logged behind a 200 is a fault', async () => {
    const failedAt = placeOf('handlers.mjs', 'order.lines');
    expect(await send(`POST ${api('swallowed')}`)).toMatchObject({ verified: 'no', failedAt });
  });

  test('an error that the claim names, or that a retry heals, is no fault', async () => {
    expect((await send(`POST ${api('broken')}`, { net: { status: 500 } })).verified).toBe('yes');
    expect((await send(`GET ${api('warming')} retry`)).verified).toBe('yes');
  });

  test('a failed outgoing request is shown without its query', async () => {
    const { backend } = await send(`POST ${api('upstream')}`);
    expect(backend).toContainEqual(expect.stringMatching(/^GET http:.*\/rates .*ECONNREFUSED/));
    expect(backend.join()).not.toContain('private-value');
  });
});

test('a thrown 409 and a logged error are shown and overturn nothing', async () => {
  expect((await send(`GET ${servers.fastify.origin}/api/refused`)).verified).toBe('yes');
  expect(await send(`POST ${servers.http.origin}/api/noisy`)).toMatchObject({
    verified: 'yes',
    backend: [expect.stringMatching(/^Error: The cache is cold; password=\[REDACTED.* at handlers.mjs:\d+$/)],
  });
  const { events } = await tab.call('observe', { filters: ['backend'] });
  expect(events).toMatchObject([{ type: 'backend.joined', kind: 'logged' }]);
});

test('a deliberate 503 names the line that sent it', async () => {
  const { backend } = await send(`POST ${servers.http.origin}/api/declined`);
  expect(backend).toEqual([`answered 503 at ${placeOf('http.mjs', 'response.writeHead')}`]);
});

test('a rendered stream is awaited, also when its type was given to writeHead alone', async () => {
  const tagOf = async (route) => (await headersAt(`${servers.http.origin}/api/${route}`)).get('x-reticle-backend');
  expect([await tagOf('streamed'), await tagOf('fine')].map((tag) => tag.endsWith('!'))).toEqual([true, false]);
});

test('a logger that captured console.error as it loaded is heard, once', async () => {
  const failedAt = placeOf('handlers.mjs', 'order.notes');
  expect(await send(`POST ${servers.http.origin}/api/captured`)).toMatchObject({ verified: 'no', failedAt });
  expect((await tab.call('observe', { filters: ['backend'] })).events).toHaveLength(1);
});

test.each([
  ['after the response', 'late', placeOf('handlers.mjs', 'order.receipt')],
  ['after a library has put process.emit back', 'restored', placeOf('handlers.mjs', 'order.invoice')],
  ['at the end of a long stream', 'export', placeOf('http.mjs', 'request.rows')],
])('a rejection %s refutes the claim or withdraws its yes', async (_when, route, failedAt) => {
  const first = await send(`POST ${servers.http.origin}/api/${route}`);
  const withdrawn = (reply) => reply.retracted?.[0];
  const verdict =
    first.verified === 'no'
      ? first
      : (withdrawn(first) ?? (await eventually(async () => withdrawn(await tab.call('observe')))));
  expect(verdict).toMatchObject({ verified: 'no', failedAt });
});

test("a job that a request merely scheduled fails in the backend's own session", async () => {
  expect((await send(`POST ${servers.http.origin}/api/housekeeping`)).verified).toBe('yes');
  const { sessionId } = (await rig.call('sessions')).backends.find(({ title }) => title === 'http.mjs');
  await eventually(async () => JSON.stringify(await rig.call('observe', { sessionId })).includes('nightly job'));
  expect(await tab.call('assert', { predicate: DONE })).toMatchObject({ verified: 'yes' });
});

test('a server that crashes before it answers is named all the same, and crashes as it would have', async () => {
  const server = await serve('http.mjs');
  onTestFinished(() => void server.child.kill());
  const failedAt = placeOf('http.mjs', 'request.body.id');
  expect(await send(`POST ${server.origin}/api/crash`)).toMatchObject({ verified: 'no', failedAt });
  expect((await server.exit)[0]).toBe(1);
  expect(server.stderr()).toContain('TypeError');
});

test("a dev proxy's failure has its reason, and passes on the tag of a server that is up", async () => {
  expect(await send('POST /down/save')).toMatchObject({
    verified: 'no',
    evidence: { status: 502 },
    backend: expect.arrayContaining([expect.stringContaining('ECONNREFUSED')]),
  });
  expect((await send('GET /down/list')).verified).toBe('yes');
  expect(await send('POST /proxied/broken')).toMatchObject({ verified: 'no', failedAt: BROKEN });
});

test.each(['/receipt', '/receipt?fixed'])('server-side rendering is mapped to its source: %s', async (path) => {
  expect(await send(`GET ${path}`)).toMatchObject({ verified: 'no', failedAt: placeOf('receipt.ts', 'reduce') });
});

test('a document that fails to render is explained too', async () => {
  const other = await rig.open();
  onTestFinished(() => rig.call('sessions').then(other.close));
  const verdict = await other.call('act_and_wait', { target: { role: 'link' }, action: 'click', timeout_ms: 20_000 });
  expect(verdict).toMatchObject({ verified: 'no', failedAt: placeOf('receipt.ts', 'reduce') });
});

test("the app's own exposed headers stay exposed", async () => {
  const read = async (url) => (await fetch(url)).headers.get('x-total');
  expect(await tab.page.evaluate(read, `${servers.express.origin}/api/fine`)).toBe('3');
});

test('it keeps no process alive', async () => {
  const server = await serve('http.mjs');
  server.child.stdin.end();
  expect((await server.exit)[0]).toBe(0);
});

test('in production, or with no daemon, it adds nothing and starts nothing', async () => {
  const alone = await Project.create(TEMPLATE);
  onTestFinished(() => alone.remove());
  const answerOf = async (starting) => {
    const { origin, child } = await starting;
    const headers = await headersAt(`${origin}/api/fine`).finally(() => child.kill());
    return [...headers.keys()];
  };
  const [bare, ...observed] = await Promise.all([
    answerOf(startBackend(alone, 'http.mjs', {}, false)),
    answerOf(startBackend(alone, 'http.mjs')),
    answerOf(startBackend(rig.project, 'http.mjs', { NODE_ENV: 'production' })),
  ]);
  expect(observed).toEqual([bare, bare]);
  expect(existsSync(join(alone.root, '.reticle'))).toBe(false);
});

test('audit recomputes every verdict', async () => {
  const { code, stdout } = await rig.project.cli('audit', '--json');
  expect({ code, ...JSON.parse(stdout) }).toMatchObject({ code: 0, differing: [], uncheckable: [] });
});

test('it lets go of a daemon that stops, and joins the next', async () => {
  const url = `${servers.express.origin}/api/fine`;
  await rig.project.cli('stop');
  await eventually(async () => !(await isTagged(url)));
  await rig.call('sessions');
  await eventually(() => isTagged(url));
});
