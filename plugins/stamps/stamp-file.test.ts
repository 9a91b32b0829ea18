import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { compile } from 'svelte/compiler';
import { describe, expect, it } from 'vitest';
import { stampFile } from './stamp-file.ts';

const root = process.cwd();
const stamp = (name, code) => stampFile(code, join(root, 'src', name), root);
const stampsIn = (name, code) =>
  [...(stamp(name, code)?.code ?? '').matchAll(/<([\w:-]+) data-reticle-source="src\/[^:]+:(\d+:\d+)"/g)].map(
    ([, tag, position]) => `${tag} ${position}`,
  );

describe('JSX', () => {
  it('stamps DOM tags and custom elements, and no component', () => {
    const code = 'const a = <main>\n  <Button /><ui.button /><></>\n  <my-card>{x && <b />}</my-card>\n</main>';
    expect(stampsIn('a.tsx', code)).toEqual(['main 1:11', 'my-card 3:3', 'b 3:18']);
  });

  it('leaves the tags of a custom renderer alone, also those that share a name with the DOM', () => {
    const scene = '<div><Canvas><mesh><boxGeometry /><audio /></mesh><line /></Canvas><svg><line /></svg></div>';
    expect(stampsIn('a.jsx', scene)).toEqual(['div 1:1', 'svg 1:68', 'line 1:73']);
  });

  it('counts the same after a BOM, CRLF and characters outside the basic plane', () => {
    expect(stampsIn('a.tsx', '\uFEFF<i />;\r\n// 🙂\r\nf("🙂", <p />)')).toEqual(['i 1:1', 'p 3:9']);
  });

  it('is not misled by strings, comments and generics', () => {
    expect(stamp('a.tsx', 'const a = "<div>"; /* <p> */ const b = useState<string>(`<b>`);')).toBeUndefined();
  });

  it('leaves a syntax error to the compiler, and stamps nothing twice', () => {
    expect(stamp('a.tsx', 'const a = <div')).toBeUndefined();
    expect(stamp('a.tsx', stamp('a.tsx', '<div />').code)).toBeUndefined();
  });

  it('maps the code after a stamp back to its own column', () => {
    const { code, map } = stamp('a.tsx', '<button onClick={save} />');
    const position = originalPositionFor(new TraceMap(map), { line: 1, column: code.indexOf('save') });
    expect(position).toMatchObject({ line: 1, column: 17 });
  });
});

it('stamps the elements of a Vue template', () => {
  const code = [
    '<script setup>const a = "<div>"</script>',
    '<template>',
    '  <p title="<b>">{{ a<b }}<!-- <i> --></p>',
    '  <Card><template #top><button /></template><slot /></Card><router-link />',
    '</template>',
  ].join('\n');
  expect(stampsIn('A.vue', code)).toEqual(['p 3:3', 'button 4:24']);
});

describe('Svelte', () => {
  const code = [
    '<script lang="ts">let count = $state<number>(0); const step = 1; // last</script>',
    '{#if count<step}<div><b>{count}</b></div>{/if}',
    '<Card><svelte:element this="p" /></Card>',
    '<style lang="scss">$a: 1; // not CSS</style>',
  ].join('\n');

  it('stamps elements inside blocks and components, beside a style in another language', () => {
    expect(stampsIn('A.svelte', code)).toEqual(['div 2:17', 'b 2:22', 'svelte:element 3:7']);
    expect(stampsIn('A.svelte', `\uFEFF${code}`)).toEqual(stampsIn('A.svelte', code));
  });

  it('leaves a snippet that is exported free of the instance', () => {
    const exporting = `<script module>export { badge };</script><script>let n = $state(0);</script>
      {#snippet badge(text)}<span>{text}</span>{/snippet}<button onclick={() => n++}>{n}</button>`;
    expect(compile(stamp('A.svelte', exporting).code, {}).js.code).toContain('<span data-reticle-source');
  });

  it("stamps a component outside the project with the project's compiler", () => {
    expect(stampFile('<p></p>', join(tmpdir(), 'shared/A.svelte'), root).code).toContain('data-reticle-source');
  });

  it('keeps a path with braces as text, and the result compiles', () => {
    const stamped = stamp('{a} & "b"/A.svelte', code.replace(/<style.*/, '')).code;
    expect(compile(stamped, {}).js.code).toContain('src/{a} &amp; &quot;b&quot;/A.svelte:2:17');
    expect(stamped).toContain('value: { count }');
  });
});
