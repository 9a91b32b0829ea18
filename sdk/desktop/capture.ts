import type { CommandArgs, CommandResult } from '../../schema/commands.ts';
import { OWN_ATTRIBUTE } from '../../schema/constants.ts';
import { pause } from '../native.ts';
import { toText } from '../values.ts';
import { CAPTURE_COMMAND } from './tauri-ipc.ts';

type Capture = CommandResult<'capture'>;

const NO_PROVIDER = /no-visual-provider|No handler registered|Command reticle_capture not found/;

// Not by a `FileReader`, whose read would count as the app's.
const toBase64 = (bytes: ArrayBuffer | number[]): string =>
  btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(''));

function findProvider(fullPage: boolean): (() => Promise<Capture>) | undefined {
  const { __reticleIpc: app, __reticleElectron: electron, __TAURI_INTERNALS__: tauri } = globalThis;
  // A picture of the viewport must never pass for one of the whole page.
  const viewportOnly = (take: () => Promise<Capture>) => async (): Promise<Capture> =>
    fullPage ? { reason: 'full-page-unsupported' } : take();
  if (app?.capture) return viewportOnly(async () => ({ path: await app.capture?.() }));
  if (electron) return viewportOnly(async () => ({ pngBase64: await electron.capture() }));
  const invoke = () => tauri?.invoke(CAPTURE_COMMAND, { fullPage }) as Promise<ArrayBuffer | number[]>;
  return tauri && (async () => ({ pngBase64: toBase64(await invoke()) }));
}

async function withoutPanel<T>(run: () => Promise<T>): Promise<T> {
  const own = [...document.querySelectorAll<HTMLElement>(`[${OWN_ATTRIBUTE}]`)];
  const styles = own.map(({ style }) => style.cssText);
  for (const { style } of own) style.setProperty('display', 'none', 'important');
  try {
    // The shell copies the last frame that was drawn.
    if (own.length > 0) await pause(50);
    return await run();
  } finally {
    own.forEach(({ style }, index) => (style.cssText = styles[index] ?? ''));
  }
}

/** A picture from the app's own capture, else from Electron's main process, else from the Tauri crate. */
export async function capture({ fullPage = false }: CommandArgs<'capture'>): Promise<Capture> {
  const provider = findProvider(fullPage);
  if (!provider) return { reason: 'no-visual-provider' };
  try {
    return await withoutPanel(provider);
  } catch (error) {
    if (error === 'full-page-unsupported') return { reason: error };
    if (NO_PROVIDER.test(toText(error))) return { reason: 'no-visual-provider' };
    throw error;
  }
}
