import { ownCopyOf } from '../own-copy.ts';
import type { Patches } from '../patch.ts';

/** Adds a listener of the SDK's own, which `beforeListening` must not take for the app's. */
export const { addEventListener: listenTo } = EventTarget.prototype;

/** Calls `notice` just before the app listens for one of these events, in either way, so that the SDK can listen first. */
export function beforeListening<T extends EventTarget>(
  prototype: T,
  types: string[],
  patches: Patches,
  notice: (target: T, type: string) => void,
): void {
  ownCopyOf(prototype, 'addEventListener', patches);
  patches.method<EventTarget, 'addEventListener'>(prototype, 'addEventListener', (call, [type], target) => {
    if (types.includes(type)) notice(target as T, type);
    call();
  });
  for (const type of types)
    patches.setter(prototype, `on${type}` as keyof T, (set, [handler], target) => {
      if (handler) notice(target, type);
      set();
    });
}
