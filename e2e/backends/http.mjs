import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { handlers } from './handlers.mjs';

if (process.env.SURVIVES) process.on('unhandledRejection', () => {});

const server = createServer((request, response) => {
  const send = (status, body) =>
    response.writeHead(status, { 'access-control-allow-origin': '*' }).end(JSON.stringify(body));
  const name = request.url.split('/').pop();
  if (request.method === 'OPTIONS') return send(405);
  if (name === 'crash') return request.resume().on('end', () => request.body.id);
  if (name === 'declined') return send(503, { error: 'Closed for stocktaking' });
  if (name === 'streamed') {
    response.writeHead(200, { 'access-control-allow-origin': '*', 'Content-Type': 'text/html' });
    return response.end('<p>Receipt');
  }
  if (name === 'export') {
    response.writeHead(200, { 'access-control-allow-origin': '*' }).write('{');
    return void sleep(1300)
      .then(() => request.rows.length)
      .finally(() => response.end('}'));
  }
  Promise.resolve()
    .then(handlers[name])
    .then(
      (body) => send(200, body),
      (error) => (console.error(error), send(error.statusCode ?? 500, {})),
    );
});
server.listen(Number(process.env.PORT), '127.0.0.1', () => console.log('listening'));
process.stdin.on('end', () => server.close()).resume();
