import { createRequire } from 'node:module';
import { pathFrom } from '../../adapters/paths.ts';
import { insertWithMap } from './insertions.ts';
import { stampJsx } from './jsx.ts';
import { stampSvelte } from './svelte.ts';
import { stampVue } from './vue.ts';

function stampsOf(code: string, file: string, path: string) {
  // Templates are parsed by the project's own compiler, so every syntax that the project can use is understood.
  if (file.endsWith('.vue')) return stampVue(code, path, createRequire(file)('vue/compiler-sfc'));
  if (file.endsWith('.svelte')) return stampSvelte(code, path, createRequire(file)('svelte/compiler'));
  return stampJsx(code, path);
}

/** The file with `data-reticle-source` on each DOM tag, and its source map; nothing if it has no such tag. */
export const stampFile = (code: string, file: string, root: string) =>
  insertWithMap(code, file, stampsOf(code, file, pathFrom(root, file)));
