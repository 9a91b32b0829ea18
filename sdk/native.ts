// The platform's own functions, taken before any wrapper or fake clock. The SDK's work must not count as the app's.
export const native = {
  setTimeout: globalThis.setTimeout.bind(globalThis) as (run: () => void, ms?: number) => number,
  clearTimeout: globalThis.clearTimeout.bind(globalThis) as (id: number | undefined) => void,
  fetch: globalThis.fetch.bind(globalThis),
  now: performance.now.bind(performance),
  dateNow: Date.now,
  warn: console.warn.bind(console),
  WebSocket: globalThis.WebSocket,
};

const { port1, port2 } = new MessageChannel();
const post = port2.postMessage.bind(port2);
const queued: (() => void)[] = [];
port1.onmessage = () => queued.shift()?.();

/** Runs `task` in a task of its own. Unlike a timer, this is not slowed in a background tab. */
export function nextTask(task: () => void): void {
  queued.push(task);
  post(0);
}

/** Waits on the real clock, or for one task. */
export const pause = (ms = 0): Promise<void> =>
  new Promise((done) => (ms > 0 ? native.setTimeout(done, ms) : nextTask(done)));

/** Runs the SDK's own logic where a failure must not reach the app. */
export function safely<T>(run: () => T): T | undefined {
  try {
    return run();
  } catch {
    return undefined;
  }
}
