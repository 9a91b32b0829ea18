// When the panel loads. Until it has, the functions here do nothing.
import type { Presentation } from '../../schema/people.ts';
import { importAsset } from '../assets.ts';
import { loadExtras } from '../extras/load.ts';
import { isHydrated } from '../frameworks/hydration.ts';
import type { ConnectOptions } from '../hub.ts';
import { native, pause } from '../native.ts';
import type { Patches } from '../patch.ts';
import type { MountPanel, PanelServices } from './contract.ts';
import type { HostedPanel } from './hosting.ts';

const RETRY_MS = 150;
const INPUT =
  'pointerdown pointerup pointermove pointerover pointerout pointercancel mousedown mouseup mousemove mouseover mouseout ' +
  'click dblclick auxclick contextmenu keydown keypress keyup beforeinput input paste copy cut ' +
  'compositionstart compositionupdate compositionend focus focusin focusout blur';

let panel: HostedPanel | undefined;

export const present = (presentation?: Presentation): void => panel?.show(presentation);

export const clearPanelFrom = (target: Element): void => panel?.clearFrom(target);

/** An action finds the focus where the app last saw it. Call the result when the action is over. */
export const takeFocusFromPanel = (): (() => void) => panel?.takeFocus() ?? (() => {});

/** Must listen before any observer: using the panel is no prompt to the app, and no click outside its menu. */
export function isolatePanel(patches: Patches): void {
  patches.listen<FocusEvent>(window, INPUT, (event) => panel?.isolate(event));
}

/** Loads the panel once the app is up. Returns the function to call when `options` have changed. */
export function loadPanel(
  patches: Patches,
  options: ConnectOptions,
  loadRecorder: () => Promise<PanelServices['recorder']>,
  isBusy: () => boolean,
): () => void {
  const isWanted = () => !patches.signal.aborted && (options.present ?? (!navigator.webdriver && self === top));
  let isLoading = false;

  async function load(): Promise<void> {
    const isUp = () => document.readyState === 'complete' && isHydrated(document.body) && !isBusy();
    do await pause(RETRY_MS);
    while (isWanted() && !isUp());
    if (!isWanted()) return;
    const [{ mountPanel }, { hostPanel }, recorder] = await Promise.all([
      importAsset<{ mountPanel: MountPanel }>('panel.js'),
      loadExtras(),
      loadRecorder(),
    ]);
    if (isWanted()) panel = hostPanel(mountPanel, recorder);
  }

  function update(): void {
    if (!isWanted()) {
      panel?.remove();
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
