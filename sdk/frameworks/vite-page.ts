// What the Vite plugin runs just before the SDK.
import type { ViteSettings } from '../../schema/hot-updates.ts';
import { followVite, noteModules } from './vite-updates.ts';

declare const settings: ViteSettings;

noteModules();

// A module that loads while the head is still being parsed would void the page's import map.
document.addEventListener(
  'readystatechange',
  () => {
    import(`${settings.base}@vite/client`).then(
      (client) => followVite(client.createHotContext('/@reticle/page.js'), settings.base),
      () => {},
    );
  },
  { once: true },
);

// After the app's own modules, whose refresh preamble and stores it may need.
addEventListener('DOMContentLoaded', () => settings.devModule && void import(settings.devModule));
