// Where WebKit treats a script's input otherwise than the other engines do.

export const isWebKit = navigator.vendor.startsWith('Apple');

/** WebKit sends a `beforeinput` of its own for an editing command. The app has had ours already. */
export function withoutBeforeInput(view: EventTarget, command: () => unknown): void {
  const swallow = (event: Event) => event.isTrusted && event.stopImmediatePropagation();
  view.addEventListener('beforeinput', swallow, true);
  command();
  view.removeEventListener('beforeinput', swallow, true);
}

/** Once an editor has redrawn the text that was just typed, WebKit ignores a line break until the selection is set anew. */
export function endTyping(selection: Selection): void {
  const range = selection.getRangeAt(0);
  selection.removeAllRanges();
  selection.addRange(range);
}

/** WebKit gives any key event its default effect, so it is cancelled once the app has had its say. False if the app cancelled it. */
export function dispatchWithoutDefault(view: Window, target: Element, event: Event): boolean {
  let isPrevented: boolean | undefined;
  function cancelUnseen(): void {
    if (isPrevented !== undefined) return;
    isPrevented = event.defaultPrevented;
    event.preventDefault();
    Object.defineProperties(event, {
      defaultPrevented: { get: () => isPrevented },
      preventDefault: { value: () => void (isPrevented = true) },
    });
  }
  // An event that is stopped never reaches the window.
  for (const name of ['stopPropagation', 'stopImmediatePropagation'] as const) {
    const stop = event[name].bind(event);
    event[name] = () => {
      cancelUnseen();
      stop();
    };
  }
  const atWindow = (arrived: Event) => arrived === event && cancelUnseen();
  view.addEventListener(event.type, atWindow);
  const isAllowed = target.dispatchEvent(event);
  view.removeEventListener(event.type, atWindow);
  return isPrevented === undefined ? isAllowed : !isPrevented;
}
