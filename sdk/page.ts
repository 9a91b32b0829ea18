// The script that plugins and the daemon inject before the app's own.
import { noteOwnScript } from './assets.ts';
import { hub } from './hub.ts';
import { start } from './runtime.ts';

// The build's wrapper fetches the extras with it.
export { importAsset } from './assets.ts';

noteOwnScript();
const injected = globalThis.__reticleOptions;
hub.start = (options) => start({ ...injected, ...options });
hub.start({});
