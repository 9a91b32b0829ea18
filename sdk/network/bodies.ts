import { LIMITS } from '../../schema/constants.ts';
import { cutMark } from '../../schema/matching.ts';
import { tagOf, toText } from '../values.ts';

/** How much of a response is searched for an error payload. */
export const MOST_READ_CHARS = 8 * 1024 * 1024;

// Taken before the wrappers, which would count these reads as the app's.
const { getReader } = ReadableStream.prototype;
const { text: requestText } = Request.prototype;
const { read, cancel } = ReadableStreamDefaultReader.prototype;

export const isTextual = (contentType: string | null): boolean =>
  !contentType || /text|json|\bxml|javascript|urlencoded|graphql/i.test(contentType);

export function bodyText(body: unknown): string | undefined {
  if (body == null) return undefined;
  const tag = tagOf(body);
  if (tag === 'URLSearchParams') return (body as URLSearchParams).toString();
  if (tag !== 'FormData') return typeof body === 'string' ? body : toText(body, LIMITS.bodyChars);
  const form = body as FormData;
  const field = (name: string) => (form.getAll(name).length > 1 ? form.getAll(name) : form.get(name));
  return toText(Object.fromEntries([...form.keys()].map((name) => [name, field(name)])), LIMITS.bodyChars);
}

/** What the browser sends for a body. Bytes are marked as unread, and any other object goes as `[object Object]` or the like. */
export function sentText(body: unknown): string | undefined {
  if (body == null) return undefined;
  const tag = tagOf(body);
  if (tag === 'FormData') return bodyText(body);
  if (tag === 'Blob' || tag === 'File') return cutMark((body as Blob).size);
  if (tag === 'ArrayBuffer' || ArrayBuffer.isView(body)) return cutMark((body as ArrayBuffer).byteLength);
  return /^(ReadableStream|\w*Document)$/.test(tag) ? cutMark(0) : String(body as string);
}

interface Reading {
  textual: boolean;
  onChunk?(text: string): void;
  stop?: AbortSignal;
}

/** Reads the SDK's own copy of a body by chunks. It gives the text, or a note of the size when it is not text. */
export async function drain({ body }: Body, { textual, onChunk, stop }: Reading): Promise<string> {
  if (!body) return '';
  const reader = (getReader as () => ReadableStreamDefaultReader<Uint8Array>).call(body);
  const letGo = () => void cancel.call(reader).catch(() => {});
  if (stop?.aborted) letGo();
  stop?.addEventListener('abort', letGo);
  const decoder = new TextDecoder();
  let text = '';
  let bytes = 0;
  let unread = 0;
  for (let next = await read.call(reader); !next.done; next = await read.call(reader)) {
    const chunk = next.value as Uint8Array;
    const piece = textual ? decoder.decode(chunk, { stream: true }) : '';
    bytes += chunk.length;
    if (text.length < MOST_READ_CHARS) text += piece;
    else unread += piece.length;
    onChunk?.(piece);
  }
  return textual ? text + (unread ? cutMark(unread) : '') : cutMark(bytes);
}

/** Reads a copy of the body that a `Request` holds. */
export function readRequest(request: Request): Promise<string> {
  const copy = request.clone();
  const textual = isTextual(request.headers.get('content-type'));
  // Firefox gives a request no `body` stream.
  if (copy.body === undefined) return textual ? requestText.call(copy) : Promise.resolve(cutMark(0));
  return drain(copy, { textual });
}
