// A key press against a click, and what `reticle/node` costs a small JSON route.
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { isTagged, startBackend } from '../testing/backend.ts';
import { PACKAGE, type Project } from '../testing/project.ts';
import { SIGN_IN, startRig, type Rig } from '../testing/rig.ts';
import { medianPair, pairsOf, race, type Pair, type Benchmark, type Row } from './measure.ts';

const PROMPT = `import { createInterface } from 'node:readline';
let count = 0;
const lines = createInterface({ input: process.stdin, output: process.stdout });
lines.on('line', () => (console.log('Counted ' + ++count + '.'), lines.prompt())).prompt();`;

const LISTEN = `listen({ port: Number(process.env.PORT), host: '127.0.0.1' }, () => console.log('listening'));`;
const SERVERS = {
  'node:http': `import { createServer } from 'node:http';
    createServer((request, response) => response.setHeader('content-type', 'application/json').end(JSON.stringify({ ok: true }))).${LISTEN}`,
  Express: `import express from 'express';
    express().get('/', (request, response) => response.json({ ok: true })).${LISTEN}`,
  Fastify: `import { fastify } from 'fastify';
    fastify().get('/', async () => ({ ok: true })).${LISTEN}`,
};
/** Only a page's requests are followed. They come last, because they turn on hooks that the whole process pays for. */
const SENDERS = {
  'a load tester': '',
  'a page': 'Origin: http://localhost\r\nSec-Fetch-Dest: empty\r\nSec-Fetch-Mode: cors\r\n',
};
/** The machine's speed drifts within a second, and two processes of one program differ for life: so short rounds, and several starts. */
const LOAD = { connections: 16, starts: 4, rounds: 10 };
/** The compiler goes by calls and not by time, so a count warms a slow server as well as a fast one. */
const WARM_UP = { requests: 7000, ms: Infinity };
const ROUND = { requests: Infinity, ms: 25 };

/** Each connection keeps one request open, as a browser does. Raw sockets leave the server as the bottleneck. */
async function requestsPerSecond(sockets: Socket[], request: string, most: typeof ROUND): Promise<number> {
  const start = performance.now();
  let answered = 0;
  const load = (socket: Socket) =>
    new Promise<void>((resolve, reject) => {
      socket.removeAllListeners('data').on('data', (bytes) => {
        if (!bytes.includes('{"ok":true}')) return reject(new Error(`Wrong answer: ${bytes.toString()}`));
        answered++;
        if (answered < most.requests && performance.now() - start < most.ms) socket.write(request);
        else resolve();
      });
      socket.write(request);
    });
  await Promise.all(sockets.map(load));
  return (answered * 1000) / (performance.now() - start);
}

async function rounds(observed: string, bare: string, headers: string): Promise<Pair[]> {
  const request = `GET / HTTP/1.1\r\nHost: localhost\r\n${headers}\r\n`;
  const connectTo = (origin: string) =>
    Array.from({ length: LOAD.connections }, () => connect(Number(new URL(origin).port), '127.0.0.1').setNoDelay());
  const sockets = { value: connectTo(observed), beside: connectTo(bare) };
  const rateOn = (own: Socket[]) => (round: number) => requestsPerSecond(own, request, round === 0 ? WARM_UP : ROUND);
  const pairs = await pairsOf(LOAD.rounds, { value: rateOn(sockets.value), beside: rateOn(sockets.beside) });
  for (const socket of [...sockets.value, ...sockets.beside]) socket.destroy();
  return pairs;
}

async function throughput(project: Project, name: string, source: string): Promise<Row[]> {
  project.write('server.mjs', source);
  const senders = Object.entries(SENDERS).map(([sender, headers]) => ({ sender, headers, pairs: [] as Pair[] }));
  for (let start = 0; start < LOAD.starts; start++) {
    const [observed, bare] = await Promise.all([
      startBackend(project, 'server.mjs'),
      startBackend(project, 'server.mjs', {}, false),
    ]);
    try {
      for (const { headers, pairs } of senders) pairs.push(...(await rounds(observed.origin, bare.origin, headers)));
      if (!(await isTagged(observed.origin))) throw new Error('The server was not observed.');
    } finally {
      for (const { child } of [observed, bare]) child.kill();
    }
  }
  return senders.map(({ sender, pairs }) => {
    const { value, beside } = medianPair(pairs);
    const row = { name: `${name} with reticle/node, asked by ${sender}`, value, least: 0.9 };
    return { ...row, unit: 'requests/s', beside: { name: 'without', value: beside } };
  });
}

async function keyPress({ open, call }: Rig): Promise<Row> {
  const prove = async (args: object) => {
    const reply = await call('act_and_wait', args);
    if (reply.verified !== 'yes') throw new Error(JSON.stringify(reply));
  };
  const tab = await open();
  await prove({
    sessionId: tab.sessionId,
    steps: SIGN_IN.slice(0, 1),
    until: { element: { label: 'Email', value: 'demo@example.com' } },
  });
  const { sessionId } = await call('lease', { action: 'acquire', command: 'node prompt.mjs' });
  const refused = { net: { urlContains: '/api/login', status: 401 } };
  await tab.page.getByLabel('Password').fill('wrong-password');
  const { press, click } = await race(40, {
    press: (run) =>
      prove({ sessionId, action: 'press', args: { key: 'Enter' }, until: { text: `Counted ${run + 1}.` } }),
    click: () => prove({ sessionId: tab.sessionId, ...SIGN_IN[2], until: refused }),
  });
  await tab.close();
  return {
    name: 'a key press and its verdict',
    value: press,
    unit: 'ms',
    beside: { name: 'a click', value: click },
    most: 1,
  };
}

const benchmark: Benchmark = async (report) => {
  const rig = await startRig(join(PACKAGE, 'e2e/app'), (project) => {
    project.write('prompt.mjs', PROMPT);
    project.write('.reticle.json', JSON.stringify({ commands: ['node prompt.mjs'] }));
  });
  try {
    report(await keyPress(rig));
    for (const [name, source] of Object.entries(SERVERS))
      for (const row of await throughput(rig.project, name, source)) report(row);
  } finally {
    await rig.stop();
  }
};
export default benchmark;
