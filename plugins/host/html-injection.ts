import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { isAttachment } from './dead-ends.ts';

// Comments are matched too, so that a tag inside one is passed over.
const HEAD_OR_BODY = /<!--[^]*?(?:-->|$)|(<head(?:\s[^>]*)?>)|(?=<(?:body|script)[\s>])/gi;
const SEARCH_LIMIT_BYTES = 64 * 1024;

function insertionPoint(html: string): number | undefined {
  for (const match of html.matchAll(HEAD_OR_BODY)) {
    if (match[1] || match[0] === '') return match.index + match[0].length;
  }
  return undefined;
}

export function isNavigation({ method, headers }: IncomingMessage): boolean {
  const destination = headers['sec-fetch-dest'];
  if (destination) return destination === 'document' || destination === 'iframe';
  return method === 'GET' && (headers.accept ?? '').includes('text/html');
}

function scriptTag(response: ServerResponse, src: string): string {
  const nonce = /(?:script|default)-src[^;]*'nonce-([\w+/=-]+)'/.exec(
    String(response.getHeader('content-security-policy')),
  )?.[1];
  return `<script src="${src}"${nonce ? ` nonce="${nonce}"` : ''}></script>`;
}

type Headers = OutgoingHttpHeaders | (string | string[])[];

function setHeaders(response: ServerResponse, headers: Headers): void {
  if (Array.isArray(headers)) {
    // Names and values in turn, or in pairs. A value may be a list itself.
    const flat = (Array.isArray(headers[0]) ? headers.flat() : headers) as string[];
    for (let index = 0; index < flat.length; index += 2) response.appendHeader(flat[index]!, flat[index + 1]!);
  } else for (const [name, value] of Object.entries(headers)) if (value !== undefined) response.setHeader(name, value);
}

/** Puts a script first in the head of whatever HTML answers this request. A streamed page stays streamed. */
export function injectScript(request: IncomingMessage, response: ServerResponse, src: string): void {
  // The page must come whole and readable, not from a cache that predates the plugin.
  for (const name of ['accept-encoding', 'if-none-match', 'if-modified-since']) delete request.headers[name];
  const { write, end, writeHead } = response;
  const isHtml = () =>
    String(response.getHeader('content-type')).startsWith('text/html') &&
    !response.hasHeader('content-encoding') &&
    !isAttachment(response);
  let held: Buffer | undefined = Buffer.alloc(0);

  response.writeHead = (status: number, ...rest: unknown[]) => {
    const headers = rest.find((argument) => typeof argument === 'object');
    if (headers) setHeaders(response, headers as Headers);
    if (isHtml()) response.removeHeader('content-length');
    return Reflect.apply(writeHead, response, [status, ...rest.filter((argument) => typeof argument === 'string')]);
  };

  /** The arguments of `write` or `end`, with the chunk held back until the place for the script has come. */
  function rewrite(args: unknown[], isLast: boolean): unknown[] {
    if (!held || !isHtml()) return args;
    const [chunk, encoding] = args;
    const text =
      typeof chunk === 'string' &&
      Buffer.from(chunk, typeof encoding === 'string' ? (encoding as BufferEncoding) : 'utf8');
    let bytes = Buffer.concat([held, text || (chunk instanceof Uint8Array ? chunk : Buffer.alloc(0))]);
    const html = bytes.toString('latin1', 0, SEARCH_LIMIT_BYTES);
    const at = insertionPoint(html);
    const callbacks = args.filter((argument) => typeof argument === 'function');
    held = at === undefined && !isLast && bytes.length < SEARCH_LIMIT_BYTES ? bytes : undefined;
    if (held) return ['', ...callbacks];
    if (at !== undefined && !html.includes(`src="${src}"`)) {
      bytes = Buffer.concat([bytes.subarray(0, at), Buffer.from(scriptTag(response, src)), bytes.subarray(at)]);
    }
    return [bytes, ...callbacks];
  }
  response.write = (...args: unknown[]) => Reflect.apply(write, response, rewrite(args, false));
  response.end = (...args: unknown[]) => Reflect.apply(end, response, rewrite(args, true));
}
