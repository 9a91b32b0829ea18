import { Refusal } from '../refusal.ts';

export type Extras = typeof import('./extras.ts');

let loading: Promise<Extras> | undefined;
let loaded: Extras | undefined;

export const loadedExtras = (): Extras | undefined => loaded;

/** In dist/page.js this fetches a second file. Where an app bundles the SDK, it is part of the bundle. */
export function loadExtras(): Promise<Extras> {
  return (loading ??= import('./extras.ts').then(
    (extras) => (loaded = extras),
    (error: unknown) => {
      loading = undefined;
      const message =
        "The page could not load the SDK's extras.js, so nothing was done. Reload the page; its content policy must allow the SDK's origin.";
      throw new Refusal('unsupported', message, String(error));
    },
  ));
}
