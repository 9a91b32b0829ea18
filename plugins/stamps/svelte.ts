import { basename } from 'node:path';
import type { Expression, Program } from 'oxc-parser';
import { isCustomElement, reachesDom } from './dom-tags.ts';
import type { Insertion } from './insertions.ts';
import { stamper } from './stamper.ts';
import { walk } from './walk.ts';

interface MarkupNode {
  type?: string;
  name: string;
  start: number;
}

/** Svelte 5 names the markup `fragment`, and Svelte 4 `html`. */
interface Component {
  fragment?: object;
  html?: object;
  module?: object | null;
  instance?: { content: Program } | null;
}

/** `svelte/compiler`, as the project has it installed. */
export interface SvelteCompiler {
  parse(code: string, options: object): Component;
}

const ELEMENT_TYPES = new Set(['RegularElement', 'SvelteElement', 'Element']);

function parse(code: string, compiler: SvelteCompiler): Component {
  // Styles may be in a language that only a later preprocessor reads.
  const plain = code.replace(/(?<=^\s*<style\b[^>]*>)[^]*?(?=<\/style>)/gm, (css) => ' '.repeat(css.length));
  try {
    return compiler.parse(plain, { modern: true });
  } catch {
    return {};
  }
}

function isRune(value: Expression | null): boolean {
  if (value?.type !== 'CallExpression') return false;
  const rune = value.callee.type === 'MemberExpression' ? value.callee.object : value.callee;
  return rune.type === 'Identifier' && (rune.name === '$state' || rune.name === '$derived');
}

function stateNames({ body }: Program, code: string): string[] {
  const usesRunes = /\$(state|derived|props|effect)\b/.test(code);
  return body
    .flatMap((statement) => (statement.type === 'VariableDeclaration' ? [statement] : []))
    .flatMap(({ kind, declarations }) => declarations.filter(({ init }) => (usesRunes ? isRune(init) : kind === 'let')))
    .flatMap(({ id }) => (id.type === 'Identifier' ? [id.name] : []));
}

/** Also gives the outermost elements a reader of the component's state, which Svelte keeps in a closure. */
export function stampSvelte(source: string, path: string, compiler: SvelteCompiler): Insertion[] {
  // Svelte drops a BOM before it counts offsets.
  const code = source.replace(/^\uFEFF/, '');
  const { fragment, html, module, instance } = parse(code, compiler);
  const names = instance ? stateNames(instance.content, code) : [];
  const stamp = stamper(code, path);
  const insertions: Insertion[] = [];
  if (instance && names.length > 0) {
    const reading = `{ component: ${JSON.stringify(basename(path, '.svelte'))}, value: { ${names.join(', ')} } }`;
    const text = `function __reticleExpose(__node) { __node.__reticleState = () => (${reading}); }`;
    insertions.push({ at: instance.content.start, text });
  }
  walk<MarkupNode, boolean>(fragment ?? html, false, ({ type = '', name, start }, inDom) => {
    // A snippet that names anything of the instance, as the reader is, can no longer be exported.
    if (type === 'SnippetBlock' && module) return true;
    if (!ELEMENT_TYPES.has(type)) return inDom;
    if (!(reachesDom(name, true) || isCustomElement(name) || name === 'svelte:element')) return inDom;
    const reader = names.length > 0 && !inDom ? ' use:__reticleExpose' : '';
    insertions.push({ at: start + 1 + name.length, text: stamp(start) + reader });
    return true;
  });
  return insertions.map(({ at, text }) => ({ at: at + source.length - code.length, text }));
}
