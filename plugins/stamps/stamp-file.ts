import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { pathFrom } from '../../adapters/paths.ts';
import { insertWithMap } from './insertions.ts';
import { stampJsx } from './jsx.ts';
import { stampSvelte } from './svelte.ts';
import { stampVue } from './vue.ts';

/** A component in a folder beside the project has no packages of its own. */
function load(name: string, file: string, root: string) {
  const require = createRequire(file);
  return require(require.resolve(name, { paths: [dirname(file), root] }));
}

function stampsOf(code: string, file: string, root: string) {
  const path = pathFrom(root, file);
  // Templates are parsed by the project's own compiler, so every syntax that the project can use is understood.
  if (file.endsWith('.vue')) return stampVue(code, path, load('vue/compiler-sfc', file, root));
  if (file.endsWith('.svelte')) return stampSvelte(code, path, load('svelte/compiler', file, root));
  return stampJsx(code, path);
}

/** The file with `data-reticle-source` on each DOM tag, and its source map; nothing if it has no such tag. */
export const stampFile = (code: string, file: string, root: string) =>
  insertWithMap(code, file, stampsOf(code, file, root));
