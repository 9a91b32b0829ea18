// Tauri's `invoke` cannot be wrapped, so its transports are: a fetch, or a script message once a fetch has failed.
import { LIMITS } from '../../schema/constants.ts';
import { isRecord, parseJson } from '../../schema/matching.ts';
import { native, safely } from '../native.ts';
import { bodyText, drain, isTextual } from '../network/bodies.ts';
import { delay, type Interception } from '../network/mocks.ts';
import type { Patches } from '../patch.ts';
import { jsonOrText, toData, toText } from '../values.ts';
import { beginIpc, type IpcRequest } from './ipc-request.ts';
import { interceptIpc, ipcResultOf } from './mock-ipc.ts';
import type { TauriInternals } from './shell.ts';

export const CAPTURE_COMMAND = 'reticle_capture';

/** The first form is used on macOS and Linux, the second on Windows. */
const IPC_URL = /^(?:ipc:\/\/localhost|https?:\/\/ipc\.localhost)\/(.+)/;

type Poster = { postMessage(message: unknown): void };
type Webview = { webkit?: { messageHandlers?: { ipc?: Poster } }; chrome?: { webview?: Poster } };

/** The transport answers 200 whether the command returned `Ok` or `Err`. The verdict is in a header. */
function watchResponse(request: IpcRequest, response: Response): void {
  const failed = response.headers.get('Tauri-Response') !== 'ok';
  const end = (body: string) => request.end(failed ? { error: toText(jsonOrText(body)) } : { body });
  drain(response.clone(), { textual: isTextual(response.headers.get('content-type')) }).then(end, () => end(''));
  request.resume(failed);
}

async function mockResponse({ delayMs, answer }: Interception, send: () => Promise<Response>): Promise<Response> {
  await delay(delayMs);
  if (!answer) return send();
  const { failed, value } = ipcResultOf(answer);
  const headers = { 'content-type': 'application/json', 'Tauri-Response': failed ? 'error' : 'ok' };
  return new Response(JSON.stringify(value), { headers });
}

function watchCallbacks({ callbacks }: TauriInternals, request: IpcRequest, ids: unknown[]): void {
  ids.map(Number).forEach((id, index) => {
    const [callback, failed] = [callbacks?.get(id), index === 1];
    callbacks?.set(id, (data) => {
      const body = JSON.stringify(toData(data, { chars: LIMITS.bodyChars }).data);
      request.end(failed ? { error: toText(data) } : { body });
      request.resume(failed);
      callback?.(data);
    });
  });
}

export function observeTauriIpc(patches: Patches): void {
  const tauri = globalThis.__TAURI_INTERNALS__;
  if (!tauri) return;
  /** Calls whose fetch failed, as under a CSP without `ipc:`. Tauri sends them again, and they stay one call. */
  const resent = new Map<number, IpcRequest>();

  // This goes around the plain fetch observer, which would see a POST that always succeeds.
  patches.method(globalThis, 'fetch', (call, [input, init]) => {
    const path = typeof input === 'string' ? IPC_URL.exec(input)?.[1] : undefined;
    if (path === undefined) return call();
    const command = safely(() => decodeURIComponent(path)) ?? path;
    const mock = interceptIpc(command);
    const begin = () => beginIpc(command, bodyText(init?.body), false, mock !== undefined);
    const request = command === CAPTURE_COMMAND ? undefined : safely(begin);
    const send = () => native.fetch(input, init);
    if (!request) return send();
    return (mock ? mockResponse(mock, send) : send()).then(
      (response) => {
        safely(() => watchResponse(request, response));
        return response;
      },
      (error: unknown) => {
        resent.set(Number(new Headers(init?.headers).get('Tauri-Callback')), request);
        throw error;
      },
    );
  });

  /** Sends the message, or answers it from a mock. */
  function watchMessage(text: unknown, send: () => void): void {
    const message = typeof text === 'string' ? parseJson(text) : undefined;
    if (!tauri || !isRecord(message) || typeof message.cmd !== 'string' || message.cmd === CAPTURE_COMMAND)
      return send();
    const { cmd, payload, callback, error } = message;
    // A mock has had its say on a call that is sent again.
    const mock = resent.has(Number(callback)) ? undefined : interceptIpc(cmd);
    const request =
      resent.get(Number(callback)) ?? safely(() => beginIpc(cmd, bodyText(payload), false, mock !== undefined));
    resent.delete(Number(callback));
    if (request) watchCallbacks(tauri, request, [callback, error]);
    if (!mock) return send();
    void delay(mock.delayMs).then(() => {
      if (!mock.answer) return send();
      const { failed, value } = ipcResultOf(mock.answer);
      return tauri.callbacks?.get(Number(failed ? error : callback))?.(value);
    });
  }

  const { webkit, chrome } = globalThis as Webview;
  patches.method(webkit?.messageHandlers?.ipc ?? chrome?.webview, 'postMessage', (call, [text]) =>
    watchMessage(text, call),
  );
}
