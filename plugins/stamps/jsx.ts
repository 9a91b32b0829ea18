import { type Node, parseSync } from 'oxc-parser';
import { SOURCE_ATTRIBUTE } from '../../schema/constants.ts';
import { isCustomElement, reachesDom } from './dom-tags.ts';
import type { Insertion } from './insertions.ts';
import { stamper } from './stamper.ts';
import { walk } from './walk.ts';

/** A file with a syntax error gets no stamps: the compiler after us reports it. */
export function stampJsx(code: string, path: string): Insertion[] {
  if (!/<[a-z]/.test(code)) return [];
  const { program, errors } = parseSync(path, code, { lang: path.endsWith('.tsx') ? 'tsx' : 'jsx', astType: 'js' });
  if (errors.length > 0) return [];
  const stamp = stamper(code, path);
  const insertions: Insertion[] = [];
  walk<Node, boolean>(program, false, (node, inDom) => {
    if (node.type !== 'JSXElement') return inDom;
    const { name, attributes } = node.openingElement;
    if (name.type !== 'JSXIdentifier' || !(reachesDom(name.name, inDom) || isCustomElement(name.name))) return false;
    const isStamped = attributes.some((it) => it.type === 'JSXAttribute' && it.name.name === SOURCE_ATTRIBUTE);
    if (!isStamped) insertions.push({ at: name.end, text: stamp(node.start) });
    return true;
  });
  return insertions;
}
