// Builds dist/page.js, the one script that a page loads first, and dist/extras.js, which it loads on demand.
import { createHash } from 'node:crypto';
import { minify } from '@swc/core';
import { build, type Plugin } from 'rolldown';

// dom-accessibility-api brings its own `Set` and `Array.from`, for browsers that the SDK does not run in.
const withoutPolyfills: Plugin = {
  name: 'without-polyfills',
  load: {
    filter: { id: /dom-accessibility-api.dist.polyfills/ },
    handler: (id) => `export default ${id.includes('SetLike') ? 'Set' : 'Array.from'}`,
  },
};

/** A classic script that names no encoding is read in its page's, which need not be UTF-8. */
const ANY_ENCODING = { asciiOnly: true };

// Gzipped, its output is 1 KB smaller than rolldown's own, and 4 KB smaller than esbuild's.
const minified = async (code: string, module: boolean) =>
  (await minify(code, { ecma: 2022, module, compress: { passes: 3, sequences: false }, format: ANY_ENCODING })).code;

/**
 * The two share their modules, but the first must be a classic script to run before the app's, and such a script exports
 * nothing. So they are split as CommonJS, and each is wrapped with a `require` that leads to the other.
 */
export async function buildPageScript(): Promise<Record<'page.js' | 'extras.js', string>> {
  const { output } = await build({
    input: 'sdk/page.ts',
    write: false,
    platform: 'browser',
    transform: { target: 'es2022' },
    optimization: { inlineConst: { mode: 'all' } },
    preserveEntrySignatures: 'allow-extension',
    plugins: [withoutPolyfills],
    output: {
      format: 'cjs',
      minify: { compress: true, mangle: false },
      minifyInternalExports: true,
      generatedCode: { symbols: false },
      chunkFileNames: '[name].js',
    },
  });
  const [page, extras, ...others] = output.filter((file) => file.type === 'chunk');
  if (!page || extras?.fileName !== 'extras.js' || others.length > 0)
    throw new Error(
      `The page script must split into page.js and extras.js, not ${output.map((file) => file.fileName).join()}.`,
    );
  // The names that they share are minified, so a page that outlives an upgrade must not link with the new file.
  const link = `link${createHash('sha256')
    .update(page.code + extras.code)
    .digest('hex')
    .slice(0, 8)}`;
  const require = `file=>exports.importAsset(file).then(extras=>extras.${link}({},()=>exports))`;
  return {
    'page.js': await minified(`(exports=>{"use strict";const require=${require};${page.code}\n})({});`, false),
    'extras.js': await minified(`export function ${link}(exports,require){${extras.code}\nreturn exports}`, true),
  };
}
