import type { Plugin } from 'vite';
import { isDependency } from '../../adapters/paths.ts';
import { insert, insertWithMap } from '../stamps/insertions.ts';

// One expression that needs no helper in scope and starts with no bracket, so it is safe wherever `import()` is.
// `Object(promise)` is that promise.
const RUNTIME = 'globalThis.__reticle?.runtime';
const OPENING = `Reflect.apply(${RUNTIME}?.trackImport??Object,${RUNTIME},[`;

const DYNAMIC_IMPORT = /\bimport\s*\(/;
const HOT_UPDATE_CODE = /\/vite\/dist\/client\/|^\/@react-refresh/;

export async function trackImports(code: string, id: string) {
  const { init, parse } = await import('es-module-lexer');
  await init();
  const insertions = parse(code)[0]
    .filter(({ type }) => type === 'dynamic')
    .flatMap(({ importStart, importEnd }) => [
      { at: importStart, text: OPENING },
      { at: importEnd, text: '])' },
    ]);
  if (insertions.length === 0) return undefined;
  // No line moves, and a map of a bundled library would take long to make.
  if (isDependency(id)) return { code: insert(code, insertions).toString(), map: null };
  return insertWithMap(code, id, insertions);
}

/** Runs last, when Vite has analysed the imports and expanded their globs. */
export const dynamicImports = (isActive: () => boolean): Plugin => ({
  name: 'reticle:dynamic-imports',
  apply: 'serve',
  applyToEnvironment: ({ config }) => config.consumer === 'client' && isActive(),
  transform: {
    order: 'post',
    filter: { code: DYNAMIC_IMPORT },
    handler(code, id) {
      // Vite before 6.3 ignores the filter.
      if (!DYNAMIC_IMPORT.test(code) || HOT_UPDATE_CODE.test(id)) return undefined;
      // What does not lex, such as a stylesheet that is served as it is, has no imports to follow.
      return trackImports(code, id).catch(() => undefined);
    },
  },
});
