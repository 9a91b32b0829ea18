import type { Patches } from '../patch.ts';

/** Adds a listener of the SDK's own, which `beforeListening` must not take for the app's. */
export const { addEventListener: listenTo } = EventTarget.prototype;

type Notice<T> = (target: T, type: string) => void;

const noticesByType = new WeakMap<Patches, Map<string, Notice<EventTarget>>>();

/** `addEventListener` is wrapped once, where all classes inherit it: a library that wraps it there later must see every call. */
function noticesOf(prototype: EventTarget, patches: Patches): Map<string, Notice<EventTarget>> {
  const known = noticesByType.get(patches);
  if (known) return known;
  const notices = new Map<string, Notice<EventTarget>>();
  noticesByType.set(patches, notices);
  patches.method(prototype, 'addEventListener', (call, [type], target) => {
    notices.get(type)?.(target, type);
    call();
  });
  return notices;
}

/** Calls `notice` just before the app listens, in either way, so that the SDK can listen first. A type belongs to one class. */
export function beforeListening<T extends EventTarget>(
  { prototype }: { prototype: T },
  types: string,
  patches: Patches,
  notice: Notice<T>,
): void {
  const ifOfClass: Notice<EventTarget> = (target, type) => {
    if (prototype.isPrototypeOf(target)) notice(target as T, type);
  };
  for (const type of types.split(' ')) {
    noticesOf(prototype, patches).set(type, ifOfClass);
    patches.setter(prototype, `on${type}` as keyof T, (set, [handler], target) => {
      if (handler) ifOfClass(target, type);
      set();
    });
  }
}
