// The runtime's side of the panel: when it loads, and how it is kept apart from the app.
import type { Presentation } from '../../schema/people.ts';
import { importAsset } from '../assets.ts';
import { unknownCause } from '../cause/cause.ts';
import { behindPanel } from '../dom/roots.ts';
import { frameOf } from '../dom/tree.ts';
import { loadExtras } from '../extras/load.ts';
import { isHydrated } from '../frameworks/hydration.ts';
import type { ConnectOptions } from '../hub.ts';
import { native, pause, safely } from '../native.ts';
import type { Patches } from '../patch.ts';
import { report } from '../report.ts';
import type { MountPanel, Panel, PanelServices } from './contract.ts';

const RETRY_MS = 150;
const INPUT =
  'pointerdown pointerup pointermove pointerover pointerout pointercancel mousedown mouseup mousemove mouseover mouseout ' +
  'click dblclick auxclick contextmenu keydown keypress keyup beforeinput input paste copy cut ' +
  'compositionstart compositionupdate compositionend focus focusin focusout blur';

let panel: Panel | undefined;
let isRestoringFocus = false;

export const present = (presentation?: Presentation): void => panel?.show(presentation);

export function clearPanelFrom(target: Element): void {
  if (panel) safely(() => panel?.avoid((frameOf(target) ?? target).getBoundingClientRect()));
}

/** An action finds the focus where the app last saw it. Call the result when the action is over. */
export function takeFocusFromPanel(): () => void {
  if (!panel || document.activeElement !== panel.host) return () => {};
  const giveBack = panel.releaseFocus();
  isRestoringFocus = true;
  behindPanel.focused?.focus({ preventScroll: true });
  isRestoringFocus = false;
  return giveBack;
}

/** Must listen before any observer: using the panel is no prompt to the app, and no click outside its menu. */
export function isolatePanel(patches: Patches): void {
  patches.listen<FocusEvent>(window, INPUT, (event) => {
    if (!panel) return;
    // A dialog that saw its focus leave would take it back.
    const takesFocus = event.relatedTarget === panel.host && /^(focusout|blur)$/.test(event.type);
    if (event.type === 'blur' && event.target instanceof Element && event.target !== panel.host)
      behindPanel.focused = takesFocus ? (event.composedPath()[0] as HTMLElement) : undefined;
    if (event.target !== panel.host && !takesFocus && !isRestoringFocus) return;
    event.stopImmediatePropagation();
    if (event.isTrusted) safely(() => panel?.handle(event));
  });
}

/** Loads the panel once the app is up. Returns the function to call when `options` have changed. */
export function loadPanel(
  patches: Patches,
  options: ConnectOptions,
  loadRecorder: () => Promise<PanelServices['recorder']>,
  isBusy: () => boolean,
): () => void {
  const isWanted = () => !patches.signal.aborted && (options.present ?? (!navigator.webdriver && self === top));
  const tell = (event: Parameters<typeof report>[0]) => void report(event, true, unknownCause);
  let isLoading = false;

  async function load(): Promise<void> {
    const isUp = () => document.readyState === 'complete' && isHydrated(document.body) && !isBusy();
    do await pause(RETRY_MS);
    while (isWanted() && !isUp());
    if (!isWanted()) return;
    const [{ mountPanel }, { pick }, recorder] = await Promise.all([
      importAsset<{ mountPanel: MountPanel }>('panel.js'),
      loadExtras(),
      loadRecorder(),
    ]);
    if (!isWanted()) return;
    panel = mountPanel({ report: tell, later: native.setTimeout, pick, recorder });
    tell({ type: 'panel.opened', data: {} });
  }

  function update(): void {
    if (!isWanted()) {
      panel?.host.remove();
      panel = undefined;
    } else if (!panel && !isLoading && options.assets !== undefined) {
      isLoading = true;
      load()
        .catch((error: unknown) => native.warn("Reticle's panel could not load:", error))
        .finally(() => (isLoading = false));
    }
  }

  patches.onStop(update);
  update();
  return update;
}
