import { safely } from './native.ts';

export type Teardown = () => void;

/** A window, a frame or a worker, each with its own copy of the platform's classes. */
export type Realm = typeof globalThis;

type Callable = (...args: never[]) => unknown;
type Result<F> = F extends (...args: never[]) => infer R ? R : never;
type Arguments<F> = F extends (...args: infer A) => unknown ? A : never;
type MethodOf<T> = { [K in keyof T]-?: NonNullable<T[K]> extends Callable ? K : never }[keyof T];

type Call = (args?: unknown[]) => unknown;
type Wrapper = (call: Call, args: unknown[], receiver: unknown) => unknown;

const deliberate = new WeakSet<object>();

/** Marks an error that a wrapper throws in the original's place, as a mock does. */
export const forTheApp = (error: Error): Error => (deliberate.add(error), error);

/** If the wrapper itself fails, the app gets what the original alone would have given it. */
function guarded(original: (args: unknown[]) => unknown, wrap: Wrapper, args: unknown[], receiver?: unknown): unknown {
  let outcome: { value: unknown } | { error: unknown } | undefined;
  const call: Call = (given = args) => {
    try {
      outcome = { value: original(given) };
      return outcome.value;
    } catch (error) {
      outcome = { error };
      throw error;
    }
  };
  try {
    return wrap(call, args, receiver);
  } catch (error) {
    if (deliberate.has(error as object)) throw error;
    if (!outcome) return original(args);
    if ('error' in outcome) throw outcome.error;
    return outcome.value;
  }
}

/** Replaces platform functions until `stop`. A proxy keeps each one's name, length and static members. */
export class Patches {
  readonly #stop = new AbortController();
  readonly #restorers: Teardown[] = [];

  readonly stop: Teardown = () => {
    this.#stop.abort();
    // Last first, because one function may be wrapped twice.
    for (const restore of this.#restorers.splice(0).reverse()) restore();
  };

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  /** Wraps a method, if this browser has it. `call()` runs the original, with other arguments if they are given. */
  method<T extends object, K extends MethodOf<T>>(
    owner: T | undefined,
    key: K,
    wrap: (
      call: (args?: unknown[]) => Result<NonNullable<T[K]>>,
      args: Arguments<NonNullable<T[K]>>,
      receiver: T,
    ) => unknown,
  ): void {
    this.#wrap(owner, key, 'value', wrap as unknown as Wrapper);
  }

  /** Wraps `new`, subclasses included. */
  construct<T extends object, K extends keyof T>(
    owner: T,
    key: K,
    wrap: T[K] extends new (...args: infer A) => infer I ? (make: (args?: unknown[]) => I, args: A) => I : never,
  ): void {
    this.#replace(owner, key, 'value', {
      construct: (original, args, newTarget) => {
        const make = (given: unknown[]) => Reflect.construct(original, given, newTarget) as object;
        return this.signal.aborted ? make(args) : (guarded(make, wrap as Wrapper, args) as object);
      },
    });
  }

  /** Wraps the setting of a property. `set()` runs the original. */
  setter<T extends object>(
    owner: T | undefined,
    key: keyof T,
    wrap: (set: () => void, args: [unknown], receiver: T) => void,
  ): void {
    this.#wrap(owner, key, 'set', wrap as Wrapper);
  }

  /** Gives the reader of a property what `wrap` makes of its value. */
  getter<T extends object, K extends keyof T>(
    owner: T | undefined,
    key: K,
    wrap: (receiver: T, value: T[K]) => T[K],
  ): void {
    this.#replace(owner, key, 'get', {
      apply: (original, receiver: T, args) => {
        const value = Reflect.apply(original, receiver, args) as T[K];
        return this.signal.aborted ? value : (safely(() => wrap(receiver, value)) ?? value);
      },
    });
  }

  /** Listens in the capture phase: the SDK starts first, so this runs before any listener of the app. */
  listen<E extends Event = Event>(target: EventTarget | undefined, types: string, listener: (event: E) => void): void {
    const options = { capture: true, signal: this.signal };
    for (const type of types.split(' '))
      target?.addEventListener(type, (event) => safely(() => listener(event as E)), options);
  }

  onStop(teardown: Teardown): void {
    this.signal.addEventListener('abort', teardown);
  }

  #wrap(owner: object | undefined, key: PropertyKey, slot: 'value' | 'set', wrap: Wrapper): void {
    this.#replace(owner, key, slot, {
      apply: (original, receiver, args) => {
        // A bound function adds no frame to the app's stack traces.
        const run = Reflect.apply.bind(undefined, original, receiver);
        return this.signal.aborted ? run(args) : guarded(run, wrap, args, receiver);
      },
    });
  }

  #replace(
    start: object | undefined,
    key: PropertyKey,
    slot: 'value' | 'get' | 'set',
    handler: ProxyHandler<Callable>,
  ): void {
    let owner = start ?? null;
    while (owner && !Object.hasOwn(owner, key)) owner = Reflect.getPrototypeOf(owner);
    if (!owner) return;
    const holder = owner;
    const descriptor = Reflect.getOwnPropertyDescriptor(holder, key);
    const original: unknown = descriptor?.[slot];
    if (typeof original !== 'function') return;
    const patched = new Proxy(original as Callable, handler);
    // `instance.constructor === Class` must still hold.
    const pointConstructorAt = (value: unknown) =>
      handler.construct && Reflect.defineProperty(original.prototype as object, 'constructor', { value });
    if (!Reflect.defineProperty(holder, key, { ...descriptor, [slot]: patched })) return;
    pointConstructorAt(patched);
    this.#restorers.push(() => {
      // A wrapper that the app has put on top of ours stays in place.
      if (Reflect.getOwnPropertyDescriptor(holder, key)?.[slot] !== patched) return;
      Reflect.defineProperty(holder, key, { ...descriptor });
      pointConstructorAt(original);
    });
  }
}
