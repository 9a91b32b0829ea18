// Sees the calls of built-in functions that other libraries capture, wrap and put back.
type Call = (...args: never[]) => unknown;

export type Watch = <Original extends Call>(original: Original) => Original;

/** The functions that it wraps may call each other, so only the outermost call is seen. */
export function watcherOf(see: (args: unknown[]) => void): Watch {
  const wrappers = new WeakSet<Call>();
  let depth = 0;
  return (original) => {
    if (wrappers.has(original)) return original;
    const wrapper = new Proxy(original, {
      apply(call, receiver, args) {
        if (depth === 0) see(args);
        depth++;
        try {
          return Reflect.apply(call, receiver, args);
        } finally {
          depth--;
        }
      },
    });
    wrappers.add(wrapper);
    return wrapper;
  };
}

/** `signal-exit`, for one, assigns the `emit` that it saved at import, which would undo a plain wrapper. */
export function watchProcessEvents(watch: Watch): void {
  let emit = watch(process.emit);
  Object.defineProperty(process, 'emit', {
    configurable: true,
    enumerable: Object.hasOwn(process, 'emit'),
    get: () => emit,
    set(next: typeof emit) {
      emit = watch(next);
    },
  });
}
