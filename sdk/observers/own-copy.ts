import type { Patches } from '../patch.ts';

/** Gives a class its own copy of an inherited method, so that wrapping it slows no other class. */
export function ownCopyOf<T extends object>(prototype: T, key: keyof T, patches: Patches): void {
  Object.defineProperty(prototype, key, { value: prototype[key], configurable: true, writable: true });
  // Registered before the wrapper's own teardown, which then finds nothing to restore.
  patches.onStop(() => Reflect.deleteProperty(prototype, key));
}
