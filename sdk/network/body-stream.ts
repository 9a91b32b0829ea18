// The SDK reads a clone of each response, and the two halves of a clone stay open until both are cancelled.
// An app can cancel in ways that no wrapper sees, by leaving a loop or ending a pipe, so it gets a stream that tells.
import type { Patches, Realm } from '../patch.ts';

// Taken before the wrappers, which would count these reads as the app's.
const { read } = ReadableStreamDefaultReader.prototype;
const ownBody = Reflect.getOwnPropertyDescriptor(Response.prototype, 'body')?.get as (
  this: Response,
) => ReadableStream<Uint8Array<ArrayBuffer>>;

const watched = new WeakMap<Response, { onCancel(): void; stream?: Response['body'] }>();

export function onBodyCancel(response: Response, onCancel: () => void): void {
  watched.set(response, { onCancel });
}

/** Whether the app has handed the whole body to the browser, as `json()` does, and so cannot cancel it. */
export const isReadWhole = (response: Response): boolean => response.bodyUsed && !watched.get(response)?.stream;

/** It takes nothing from the response until it is read, so `json()` and `clone()` work as before. */
function passThrough(realm: Realm, response: Response, onCancel: () => void): Response['body'] {
  let reader: ReadableStreamDefaultReader<Uint8Array<ArrayBuffer>> | undefined;
  return new realm.ReadableStream({
    type: 'bytes',
    async pull(controller) {
      if (!reader)
        (reader = ownBody.call(response).getReader()).closed.catch((error: unknown) => controller.error(error));
      const { done, value } = (await read.call(reader)) as ReadableStreamReadResult<Uint8Array<ArrayBuffer>>;
      if (!done) return controller.enqueue(value);
      controller.close();
      controller.byobRequest?.respond(0);
    },
    cancel: (reason) => (onCancel(), (reader ?? ownBody.call(response)).cancel(reason)),
  });
}

export function trackBodyStreams(realm: Realm, patches: Patches): void {
  patches.getter(realm.Response.prototype, 'body', (response, body) => {
    const entry = watched.get(response);
    if (!entry || !body) return body;
    return (entry.stream ??= response.bodyUsed ? body : passThrough(realm, response, entry.onCancel));
  });
}
