import { afterEach, beforeEach, expect, test } from 'vitest';
import { match } from '../../schema/matching.ts';
import { endpoint, next, wrapPlatform } from '../testing/compliance.ts';
import { isTextual } from './bodies.ts';

let events, unwrap;
beforeEach(() => {
  events = [];
  unwrap = wrapPlatform((event) => (events.push(event), false));
});
afterEach(() => unwrap());

const lastBody = (type) => events.findLast((event) => event.type === type).data.body;

async function sendXhr(url, body?, responseType = '') {
  const xhr = Object.assign(new XMLHttpRequest(), { responseType });
  xhr.open('POST', url);
  xhr.send(body);
  await next(xhr, 'loadend');
  return xhr.response;
}

const senders = {
  fetch: async (body) => (await fetch(endpoint(), { method: 'POST', body })).json(),
  xhr: (body) => sendXhr(endpoint(), body, 'json'),
};

test.each(Object.entries(senders))('%s reports the text that the server gets', async (_name, send) => {
  for (const body of [{ name: 'never stringified' }, [1, 2], 7, new URLSearchParams({ a: 'b c' })]) {
    const { received } = await send(body);
    expect(lastBody('request.started')).toBe(received);
  }
});

test.each(Object.entries(senders))('%s leaves a claim on unread bytes unknown', async (_name, send) => {
  const bytes = new TextEncoder().encode('{"a":1}');
  for (const body of [new Blob([bytes]), bytes, bytes.buffer]) {
    await send(body);
    expect(match(lastBody('request.started'), { a: 1 }, true)).toBeUndefined();
  }
});

test.each([
  ['as JSON', (response) => response.json()],
  ['by its stream', (response) => new Response(response.body).text()],
  ['through a clone', (response) => response.clone().text()],
  ['as text', (response) => response.text()],
  ['as bytes', (response) => response.arrayBuffer()],
  ['late', (response) => fetch('data:,').then(() => response.json())],
  ['not at all', () => {}],
])('reports the answer when the app reads it %s', async (_how, read) => {
  await read(await fetch(endpoint(), { method: 'POST', body: 'é' }));
  await expect.poll(() => events.at(-1).type).toBe('request.ended');
  expect(JSON.parse(lastBody('request.ended'))).toMatchObject({ received: 'é' });
});

test('leaves a claim on a body that went straight to a cache unknown', async () => {
  const cache = await caches.open('bodies');
  await cache.put('/kept', await fetch(endpoint()));
  expect(match(lastBody('request.ended'), { received: '' }, true)).toBeUndefined();
});

test('reports the body that a Request holds', async () => {
  await fetch(new Request(endpoint('200@50'), { method: 'POST', body: '{"n":2}' }));
  await expect.poll(() => events.map(({ data }) => data.requestBody)).toContain('{"n":2}');
});

test("waits for a Request's body that is read more slowly than the answer comes", async () => {
  const request = new Request(endpoint(), { method: 'POST', body: 'slow' });
  const body = new TransformStream();
  request.clone = () => new Response(body.readable);
  await (await fetch(request)).json();
  await new Response('slow').body.pipeTo(body.writable);
  await expect.poll(() => events.map(({ data }) => data.requestBody)).toContain('slow');
});

test('an XHR that asked for JSON and got a page does not report `null` as the answer', async () => {
  await sendXhr(endpoint('error-page'), undefined, 'json');
  expect(match(lastBody('request.ended'), 'Thanks anyway', true)).toBeUndefined();
});

test('an Office file is not text, though its type has "xml" in it', () => {
  const types = [
    'image/svg+xml',
    'application/xml',
    'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
  ];
  expect(types.map(isTextual)).toEqual([true, true, false]);
});
