// Sees how the app reads a response. Text that it asks for is shared with the SDK; before any other read, the SDK takes a copy.
import type { Patches, Realm } from '../patch.ts';

// Taken before the wrappers, which would count these reads as the app's.
const { read } = ReadableStreamDefaultReader.prototype;
const ownBody = Reflect.getOwnPropertyDescriptor(Response.prototype, 'body')?.get as (
  this: Response,
) => ReadableStream<Uint8Array<ArrayBuffer>>;

export interface BodyWatcher {
  /** Called once. `text` is the app's own read, if it has asked for the whole text. */
  follow(text?: Promise<string>): void;
  onCancel(): void;
}

const unfollowed = new WeakSet<Response>();
const watched = new WeakMap<Response, BodyWatcher & { stream?: Response['body'] }>();

export function watchBody(response: Response, watcher: BodyWatcher): void {
  watched.set(response, watcher);
  unfollowed.add(response);
}

/** Has the response's watcher start, unless it has started. */
export function followBody(response: Response, text?: Promise<string>): void {
  if (unfollowed.delete(response)) watched.get(response)?.follow(text);
}

/**
 * The two halves of a copy stay open until both are cancelled, and an app can cancel in ways that no wrapper sees, by leaving
 * a loop or ending a pipe. So it gets a stream that tells, and that takes nothing from the response until it is read.
 */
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

export function trackBodyReads(realm: Realm, patches: Patches): void {
  const { prototype } = realm.Response;
  patches.getter(prototype, 'body', (response, body) => {
    const entry = watched.get(response);
    if (!entry || !body) return body;
    followBody(response);
    return (entry.stream ??= response.bodyUsed ? body : passThrough(realm, response, entry.onCancel));
  });
  for (const name of ['arrayBuffer', 'blob', 'bytes', 'formData'] as const) {
    patches.method(prototype, name, (call, _args, response) => {
      followBody(response);
      return call();
    });
  }
  patches.method(prototype, 'text', (call, _args, response) => {
    if (!unfollowed.has(response)) return call();
    const text = call();
    followBody(response, text);
    // A new promise, so that an unhandled rejection stays one.
    return text.then();
  });

  const { text: readText } = prototype;
  // The browser's `json()` takes no notice of a `JSON.parse` that the app has replaced.
  const { parse: parseJson } = realm.JSON;
  function parse(text: string): unknown {
    try {
      return parseJson(text);
    } catch {
      // For the browser's own error.
      return new realm.Response(text).json();
    }
  }
  patches.method(prototype, 'json', (call, _args, response) =>
    unfollowed.has(response) ? readText.call(response).then(parse) : call(),
  );
}
