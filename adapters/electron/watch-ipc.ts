import type { IpcRenderer } from 'electron';
import { LIMITS } from '../../schema/constants.ts';
import type { ElectronBridge, IpcCall, IpcOutcome, IpcWatch, IpcWatcher } from '../../sdk/desktop/contract.ts';
import { toData, toText } from '../../sdk/values.ts';

const MOST_EARLY_CALLS = 200;

// A short copy is made on this side, because the bridge would copy the whole value.
const toJson = (value: unknown): string | undefined => JSON.stringify(toData(value, { chars: LIMITS.bodyChars }).data);

/** Electron wraps the main process's error in a sentence that repeats the channel. */
const toError = (error: unknown): string => toText(error).replace(/^Error: Error invoking remote method '.*?': /, '');

/** Wraps the three ways to call the main process, and returns the way for the SDK to hear of them. */
export function watchIpc(ipc: Pick<IpcRenderer, IpcCall['kind']>): ElectronBridge['watch'] {
  const early: { call: IpcCall; outcome?: IpcOutcome; watch?: IpcWatch }[] = [];

  // A preload can call before the page, and so the SDK, has started.
  let watcher: IpcWatcher | undefined = (call) => {
    const kept: (typeof early)[number] = { call };
    if (early.push(kept) === MOST_EARLY_CALLS) watcher = undefined;
    return { end: (outcome) => (kept.watch ? kept.watch.end(outcome) : (kept.outcome = outcome)) };
  };

  function observe(kind: IpcCall['kind'], [channel, ...args]: unknown[], call: () => unknown): unknown {
    const body = watcher && args.length > 0 ? toJson(args.length === 1 ? args[0] : args) : undefined;
    const watch = watcher?.({ kind, channel: String(channel), body });
    if (!watch) return call();
    const succeed = (result: unknown) => {
      watch.end({ body: toJson(result) });
      return result;
    };
    const fail = (error: unknown) => {
      watch.end({ error: toError(error) });
      throw error;
    };
    let result: unknown;
    try {
      const answer = watch.answer ?? call;
      result = watch.wait ? watch.wait().then(answer) : answer();
    } catch (error) {
      return fail(error);
    }
    return kind === 'invoke' ? Promise.resolve(result).then(succeed, fail) : succeed(result);
  }

  for (const kind of ['invoke', 'sendSync', 'send'] as const) {
    const apply = (original: typeof ipc.send, receiver: unknown, args: unknown[]) =>
      observe(kind, args, () => Reflect.apply(original, receiver, args));
    Reflect.set(ipc, kind, new Proxy(ipc[kind], { apply }));
  }

  return (next) => {
    watcher = next;
    for (const kept of early.splice(0)) {
      kept.watch = next?.(kept.call);
      if (kept.outcome) kept.watch?.end(kept.outcome);
    }
  };
}
