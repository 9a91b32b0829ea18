// `reticle/sdk` under the Vite plugin with `inject: false`, where no script of ours comes before the app's.
import { followVite, noteModules, type HotContext } from './vite-updates.ts';

export * from '../index.ts';

type ViteMeta = ImportMeta & { hot?: HotContext; env: { BASE_URL: string } };

// Vite looks for these two expressions in the text. A build has no `hot`, and a worker no document.
if ((import.meta as ViteMeta).hot && globalThis.document) {
  noteModules();
  followVite((import.meta as ViteMeta).hot!, (import.meta as ViteMeta).env.BASE_URL);
}
