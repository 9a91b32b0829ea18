// Firefox's `Selection.modify` does not reach into fields, and knows no `documentboundary`, so those moves are made here.
import { announceSelection, isTextField, moveCaretToEnd, selectionOf, type Field } from './editing.ts';
import { isGecko } from './gecko.ts';
import { graphemes } from './graphemes.ts';

/** How far one `unit` reaches into the text that lies `ahead` of the caret. Lines are those that a break ends. */
function distance(ahead: string[], unit: string): number {
  const text = ahead.join('');
  if (unit === 'character') return ahead[0]?.length ?? 0;
  if (unit === 'word') return /^[^\p{L}\p{N}]*[\p{L}\p{N}]*/u.exec(text)?.[0].length ?? 0;
  const toBreak = text.indexOf('\n');
  return unit === 'documentboundary' || toBreak < 0 ? text.length : toBreak;
}

function destination(value: string, from: number, isForward: boolean, unit: string): number {
  if (unit !== 'line') {
    const ahead = isForward ? graphemes(value.slice(from)) : graphemes(value.slice(0, from)).reverse();
    return from + (isForward ? 1 : -1) * distance(ahead, unit);
  }
  const edge = (at: number, toEnd: boolean) => destination(value, at, toEnd, 'lineboundary');
  const neighbour = edge(from, isForward) + (isForward ? 1 : -1);
  if (neighbour < 0 || neighbour > value.length) return edge(from, isForward);
  return Math.min(edge(neighbour, false) + from - edge(from, false), edge(neighbour, true));
}

function moveInField(field: Field, extend: boolean, isForward: boolean, unit: string): void {
  const { value, selectionStart: start, selectionEnd: end } = field;
  if (start === null || end === null) {
    // Where the selection is hidden, this is the one move left.
    if (!extend && isForward && unit.endsWith('boundary')) moveCaretToEnd(field);
    return;
  }
  const [anchor, focus] = field.selectionDirection === 'backward' ? [end, start] : [start, end];
  const collapses = !extend && start !== end && unit === 'character';
  const to = collapses ? (isForward ? end : start) : destination(value, focus, isForward, unit);
  const from = extend ? anchor : to;
  field.setSelectionRange(Math.min(from, to), Math.max(from, to), to < from ? 'backward' : 'forward');
}

function moveToEdge(selection: Selection, editor: Element, extend: boolean, isForward: boolean): void {
  const inward = isForward ? 'lastChild' : 'firstChild';
  let node: Node = editor;
  for (let next = node[inward]; next && (next.hasChildNodes() || next.nodeType === next.TEXT_NODE); next = node[inward])
    node = next;
  selection[extend ? 'extend' : 'collapse'](node, isForward ? (node.nodeValue ?? node.childNodes).length : 0);
}

export function moveCaret(el: Element, extend: boolean, direction: 'forward' | 'backward', unit: string): void {
  const selection = selectionOf(el);
  if (isGecko && isTextField(el)) moveInField(el, extend, direction === 'forward', unit);
  else if (isGecko && selection && unit === 'documentboundary')
    moveToEdge(selection, el, extend, direction === 'forward');
  else selection?.modify(extend ? 'extend' : 'move', direction, unit);
  announceSelection(el);
}
