// The SDK's files that a page loads later than its script.
import { DEFAULT_PORT } from '../schema/constants.ts';
import type { ConnectOptions } from './hub.ts';

let ownScript: string | undefined;
let folder = '';
let failures = 0;

/** For a script that is served by itself, with its other files beside it. */
export function noteOwnScript(): void {
  ownScript = (document.currentScript as HTMLScriptElement | null)?.src;
}

export function locateAssets({ assets, url = `ws://localhost:${DEFAULT_PORT}` }: ConnectOptions): void {
  folder = new URL(assets ?? (ownScript || url.replace(/^ws/, 'http')), location.href).href;
}

/** Unlike a script tag, this adds nothing to the document and inherits the page's nonce. */
export async function importAsset<Module>(name: string): Promise<Module> {
  // A browser remembers a failed import for as long as the document lives.
  const url = new URL(failures > 0 ? `${name}?retry=${failures}` : name, folder).href;
  try {
    return (await import(/* @vite-ignore */ /* webpackIgnore: true */ url)) as Module;
  } catch (error) {
    failures++;
    throw error;
  }
}
