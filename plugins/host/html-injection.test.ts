import { once } from 'node:events';
import { createServer } from 'node:http';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { injectScript } from './html-injection.ts';

const TAG = '<script src="/sdk.js"></script>';
const HTML = { 'content-type': 'text/html' };
let respond;
const server = createServer((request, response) => {
  injectScript(request, response, '/sdk.js');
  respond(response);
});

beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => void server.close());

function request(handler) {
  respond = handler;
  return fetch(`http://127.0.0.1:${server.address().port}`);
}
const textOf = async (handler) => (await request(handler)).text();

it('puts the script first in the head, wherever the chunks are cut', async () => {
  const page = Buffer.from('<!-- <head> --><html><head lang="é"><title>ü🙂</title></head><body><header>');
  const cutAnywhere = fc.asyncProperty(fc.array(fc.nat(page.length), { maxLength: 6 }), async (cuts) => {
    const text = await textOf((response) => {
      response.writeHead(200, { ...HTML, 'content-length': page.length });
      [0, ...cuts.sort((a, b) => a - b)].forEach((at, index, all) => response.write(page.subarray(at, all[index + 1])));
      response.end();
    });
    expect(text).toBe(page.toString().replace('"é">', `"é">${TAG}`));
  });
  await fc.assert(cutAnywhere, { seed: 5, numRuns: 40 });
});

it('sends the start of a streamed page before its end', async () => {
  let finish;
  const response = await request((own) => (own.writeHead(200, HTML).write('<head>'), (finish = () => own.end())));
  const { value } = await response.body.getReader().read();
  finish();
  expect(Buffer.from(value).toString()).toBe(`<head>${TAG}`);
});

it('serves a page with no head, and one with its length set beforehand', async () => {
  const page = '<!doctype html><script>app()</script>';
  const text = await textOf((response) =>
    response.setHeader('content-type', 'text/html').setHeader('content-length', page.length).end(page),
  );
  expect(text).toBe(`<!doctype html>${TAG}<script>app()</script>`);
});

it("takes the nonce of the page's policy and keeps repeated headers", async () => {
  const headers = [
    'content-type',
    'text/html',
    'content-security-policy',
    "script-src 'nonce-abc='",
    'set-cookie',
    'a=1',
    'set-cookie',
    ['b=2', 'c=3'],
  ];
  const response = await request((own) => own.writeHead(200, headers).end('<head>'));
  expect(await response.text()).toBe('<head><script src="/sdk.js" nonce="abc="></script>');
  expect(response.headers.getSetCookie()).toEqual(['a=1', 'b=2', 'c=3']);
});

it('leaves alone what is not HTML or has the script already', async () => {
  expect(await textOf((response) => response.writeHead(200, { 'content-type': 'text/plain' }).end('<head>'))).toBe(
    '<head>',
  );
  expect(await textOf((response) => response.writeHead(200, HTML).end(`<head>${TAG}`))).toBe(`<head>${TAG}`);
});

it('leaves a download as it is', async () => {
  const headers = { ...HTML, 'content-disposition': 'attachment; filename=report.html' };
  expect(await textOf((response) => response.writeHead(200, headers).end('<head>'))).toBe('<head>');
});
