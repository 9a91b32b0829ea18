import { runInNewContext } from 'node:vm';
import { expect, it } from 'vitest';
import { ConfigSource } from './config-source.ts';

function withPlugin(text, eol = '\n') {
  const source = new ConfigSource('vite.config.ts', text, eol);
  source.addImport('reticle', 'reticle/vite');
  source.addPlugin('reticle()', { mayNest: true });
  return source.toString();
}

it.each([
  ['defineConfig({ plugins: [a()] })', 'defineConfig({ plugins: [reticle(), a()] })'],
  ['{ plugins: [] } satisfies C', '{ plugins: [reticle()] } satisfies C'],
  ['{ plugins: [\n\t// why\n\ta(),\n] }', '{ plugins: [\n\treticle(),\n\t// why\n\ta(),\n] }'],
  ['defineConfig({})', 'defineConfig({ plugins: [reticle()] })'],
  ['{ css: { plugins: [a] } }', '{ plugins: [reticle()], css: { plugins: [a] } }'],
  ['{ plugins }', '{ plugins: [reticle(), plugins] }'],
  ['{ ...base, "plugins": a ? b : undefined }', '{ ...base, "plugins": [reticle(), a ? b : undefined] }'],
  ['defineConfig(async () => ({ plugins: [a] }))', 'defineConfig(async () => ({ plugins: [reticle(), a] }))'],
  ['() => { const c = { plugins: [a] }; return c }', '() => { const c = { plugins: [reticle(), a] }; return c }'],
  ['mergeConfig(base, { plugins: [a] })', 'mergeConfig(base, { plugins: [reticle(), a] })'],
])('adds the plugin to %j', (before, after) => {
  expect(withPlugin(`export default ${before}`)).toBe(
    `import { reticle } from 'reticle/vite';\n\nexport default ${after}`,
  );
});

it("follows the file's quotes, semicolons and line ends", () => {
  expect(withPlugin('import a from "a" // 🙂\r\nexport default { plugins: [a] }\r\n', '\r\n')).toBe(
    'import a from "a" // 🙂\r\nimport { reticle } from "reticle/vite"\r\nexport default { plugins: [reticle(), a] }\r\n',
  );
});

it.each([
  ['undefined', ['ours']],
  ["['theirs']", ['ours', 'theirs']],
])('keeps a flat list whose plugins come to %s', (value, plugins) => {
  const source = new ConfigSource('babel.config.js', `module.exports = { plugins: module ? ${value} : [] }`, '\n');
  source.addPlugin("'ours'");
  expect([...runInNewContext(source.toString(), { module: {} }).plugins]).toEqual(plugins);
});

it.each([
  ['export default { ...base }', 'spread'],
  ['export default { plugins: [], ...base }', 'spread'],
  ['export default makeConfig({ plugins: [] })', 'not a plain object'],
  ['export default () => { if (a) return {}; return {} }', 'several configs'],
  ['const reticle = 1; export default {}', 'already uses the name'],
  ['const a = a; export default a', 'not a plain object'],
  ['export default {', 'syntax error'],
  ['export const a = {}', 'no default export'],
])('refuses %j', (text, reason) => {
  expect(() => withPlugin(text)).toThrow(reason);
});

it('wraps a CommonJS export, and keeps a type comment with its declaration', () => {
  const source = new ConfigSource(
    'next.config.js',
    '// @ts-check\n/** @type {C} */\nconst c = {};\nmodule.exports = withMdx(c);',
    '\n',
  );
  source.addImport('withReticle', 'reticle/next');
  source.wrapExport('withReticle');
  expect(source.toString()).toBe(
    "// @ts-check\nconst { withReticle } = require('reticle/next');\n\n/** @type {C} */\nconst c = {};\nmodule.exports = withReticle(withMdx(c));",
  );
});
