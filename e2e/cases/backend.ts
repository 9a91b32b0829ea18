// A backend that follows each URL's `plan`: one answer for each call in turn, and the last from then on.
// An answer is a status or a name from ANSWERS, and `@ms` delays it.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Plugin } from 'vite';
import { WebSocketServer } from 'ws';

const json = (response: ServerResponse, status: number, body: unknown) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

function stream(type: string, piece: (line: string) => string, finish?: 'end' | 'destroy') {
  return async (response: ServerResponse) => {
    response.writeHead(200, { 'content-type': type }).write(piece('Started'));
    await sleep(300);
    response.write(piece('Halfway'));
    await sleep(100);
    if (finish) response[finish]();
  };
}

const lateBody = (body: object) => async (response: ServerResponse) => {
  response.writeHead(200, { 'content-type': 'application/json' }).flushHeaders();
  await sleep(30);
  response.end(JSON.stringify(body));
};

const event = (line: string) => `event: progress\ndata: ${line}\n\n`;

const ANSWERS: Record<string, (response: ServerResponse, query: URLSearchParams) => unknown> = {
  hang: () => {},
  drop: (response) => response.destroy(),
  refusal: (response) => json(response, 200, { ok: false, reason: 'Over quota' }),
  errors: (response) => json(response, 200, { data: null, errors: [{ message: 'Forbidden' }] }),
  data: (response) => json(response, 200, { data: { id: 7 }, errors: [] }),
  batch: (response) => json(response, 207, [{ result: { data: 7 } }, { error: { message: 'Taken', code: -32009 } }]),
  'slow-500': (response) => response.writeHead(500, { 'content-type': 'application/json' }).write('{'),
  'late-ok': lateBody({ ok: true }),
  'late-refusal': lateBody({ ok: false }),
  page: (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<!doctype html><h1>Thanks</h1>'),
  lines: stream('application/x-ndjson', (line) => `"${line}"\n`, 'end'),
  'lines-cut': stream('application/x-ndjson', (line) => `"${line}"\n`, 'destroy'),
  events: stream('text/event-stream', event),
  'events-cut': stream('text/event-stream', event, 'destroy'),
  redirect: (response, query) => response.writeHead(303, { location: query.get('to') ?? '/' }).end(),
  'error-page': (response) =>
    response.writeHead(500, { 'content-type': 'text/html' }).end('<!doctype html><head></head><h1>Thanks anyway</h1>'),
  writer: (response, query) =>
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end(
        `<!doctype html><head></head><script>fetch(${JSON.stringify(query.get('to'))}, { method: 'POST' })</script>`,
      ),
  login: (response) => response.writeHead(200, { 'set-cookie': 'sid=1; Path=/; HttpOnly' }).end(),
  attachment: (response) => response.writeHead(200, { 'content-disposition': 'attachment; filename=a.csv' }).end('a'),
  empty: (response) => response.writeHead(204).end(),
};

/** It greets with a count, and answers each message with the next. `push` makes it speak unasked. */
function counter(): WebSocketServer {
  return new WebSocketServer({ noServer: true }).on('connection', (socket, { url = '' }) => {
    let count = 0;
    const tell = () => socket.send(JSON.stringify({ count: count++ }));
    tell();
    socket.on('message', () => url.includes('deaf') || setTimeout(tell, url.includes('slow') ? 1200 : 30));
    if (!url.includes('push')) return;
    const timer = setInterval(() => socket.send(JSON.stringify({ price: Date.now() })), 100);
    socket.on('close', () => clearInterval(timer));
  });
}

export function backend(): Plugin {
  const calls = new Map<string, number>();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { pathname, searchParams: query } = new URL(request.url ?? '', 'http://localhost');
    const received = await text(request);
    const key = `${pathname} ${query.get('run')}`;
    const call = calls.get(key) ?? 0;
    calls.set(key, call + 1);
    const plan = (query.get('plan') ?? '200').split(',');
    const [name = '', delayMs = 0] = (plan[call] ?? plan.at(-1) ?? '').split('@');
    await sleep(Number(delayMs));
    const status = Number(name);
    if (!status) return ANSWERS[name]?.(response, query);
    return json(response, status, status < 400 ? { call, received, state: 'stored' } : { message: 'Refused' });
  }

  return {
    name: 'backend',
    configureServer({ middlewares, httpServer }) {
      middlewares.use('/api', (request, response) => void answer(request, response).catch(() => response.destroy()));
      const sockets = counter();
      httpServer?.on('upgrade', (request, socket, head) => {
        if (request.url?.startsWith('/counter'))
          sockets.handleUpgrade(request, socket, head, (client) => sockets.emit('connection', client, request));
      });
    },
  };
}
