import { reachesDom } from './dom-tags.ts';
import type { Insertion } from './insertions.ts';
import { stamper } from './stamper.ts';

interface TemplateNode {
  tag?: string;
  loc: { start: { offset: number } };
  children?: TemplateNode[];
}

/** `vue/compiler-sfc`, as the project has it installed. */
export interface VueCompiler {
  parse(code: string, options: object): { errors: unknown[]; descriptor: { template?: { ast?: TemplateNode } | null } };
}

export function stampVue(code: string, path: string, compiler: VueCompiler): Insertion[] {
  const { descriptor, errors } = compiler.parse(code, { sourceMap: false });
  if (errors.length > 0) return [];
  const stamp = stamper(code, path);
  const visit = ({ tag = '', loc: { start }, children = [] }: TemplateNode, inDom: boolean): Insertion[] => {
    const isDom = reachesDom(tag, inDom);
    const inner = children.flatMap((child) => visit(child, isDom || (inDom && tag === 'template')));
    return isDom ? [{ at: start.offset + 1 + tag.length, text: stamp(start.offset) }, ...inner] : inner;
  };
  return (descriptor.template?.ast?.children ?? []).flatMap((node) => visit(node, false));
}
