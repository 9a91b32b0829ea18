// Writes what a user sees as indented lines, and stops walking once the budget is spent.
import { normalize } from '../../schema/matching.ts';
import { chartFaults } from './chart-faults.ts';
import { isClickable } from './clickable.ts';
import { shownValue } from './fields.ts';
import { labelsOf, nameOf } from './names.ts';
import { refOf } from './refs.ts';
import { CONTROL_ROLES, LIVE_ROLES, roleOf } from './roles.ts';
import { frameDocument } from './roots.ts';
import { statesOf } from './states.ts';
import { breaksText, excerpt, isTextless, shorten, textOf } from './text.ts';
import { childrenOf, is, isElement, isText, styleOf } from './tree.ts';
import { isTextVisible, isVisible } from './visibility.ts';

const LONG_LIST = 20;
const LONGEST_TEXT = 300;
const CELL = /^(cell|gridcell|columnheader|rowheader)$/;
const UNSPOKEN = /^(generic|none|presentation|paragraph|rowgroup|document|legend|separator|term|definition)$/;
const UNREFERENCED = /^(heading|row|listitem|img)$/;

/** A little above what common tokenizers count. */
export const estimateTokens = (line: string): number =>
  1 + (line.match(/[A-Z]?[a-z]{1,6}|[A-Z]{1,2}|\d{1,3}| {2,}|[!-/:-@[-`{-~]{1,2}|[^ -~]/g)?.length ?? 0);

export class Outline {
  readonly lines: string[] = [];
  truncated = false;
  readonly #visited = new Set<Element>();
  #text = '';
  #depth = 0;

  constructor(
    private left: number,
    private readonly controlsOnly: boolean,
  ) {}

  get spent(): boolean {
    return this.left < 0;
  }

  /** Adds a part of the page. A later part passes over it. */
  add(el: Element): void {
    if (this.spent) return;
    this.#visit(el);
    this.#flush();
    this.#visited.add(el);
  }

  #write(line: string): void {
    const indented = `${'  '.repeat(this.#depth)}- ${line}`;
    this.left -= estimateTokens(indented);
    if (this.left < 0) this.truncated = true;
    else this.lines.push(indented);
  }

  #quote(text: string): string {
    if (text.length > LONGEST_TEXT) this.truncated = true;
    return JSON.stringify(shorten(text, LONGEST_TEXT));
  }

  #flush(): void {
    const text = normalize(this.#text).replace(/^[| ]+|[| ]+$/g, '');
    this.#text = '';
    if (text) this.#write(`text ${this.#quote(text)}`);
  }

  #visit(el: Element, inRow = false, inLabel = false): void {
    if (this.#visited.has(el) || (isTextless(el) && !is(el, 'textarea'))) return;
    if (styleOf(el).display === 'none') return;
    let role = roleOf(el);
    const isCell = CELL.test(role ?? '');
    if (isCell || UNSPOKEN.test(role ?? '')) role = undefined;
    const operable = CONTROL_ROLES.has(role) || isClickable(el);
    if (is(el, 'iframe')) role = 'iframe';
    if (el.localName === 'svg' && chartFaults(el).length > 0) role ??= 'img';
    if ((role === 'region' && !nameOf(el)) || (role === 'group' && el.ariaHidden === 'true')) role = undefined;
    const listed = operable || (role && (!this.controlsOnly || /dialog|iframe|^row$|listitem/.test(role)));
    if (listed && isVisible(el)) return this.#entry(el, role ?? 'clickable', operable);
    // A label's words are in the name of its control.
    const silent =
      is(el, 'label') &&
      el.control !== null &&
      labelsOf(el.control).length === 1 &&
      isVisible(el.control) &&
      nameOf(el.control) === textOf(el, 'spoken');
    const breaks = breaksText(el);
    const part = () => (isCell ? (this.#text += ' ') : breaks && (inRow ? (this.#text += ' ') : this.#flush()));
    part();
    this.#children(el, inRow || isCell, silent || inLabel);
    if (isCell) this.#text += ' |';
    else part();
  }

  #entry(el: Element, role: string, operable: boolean): void {
    const value = shownValue(el);
    const isGroup = /^(row|listitem|listbox|treeitem|clickable)$/.test(role) && !is(el, 'select');
    const isLeaf = !isGroup && (operable || role === 'img' || (role === 'heading' && !el.querySelector('a,button')));
    const name = isLeaf || !/^(row|heading|treeitem)$/.test(role) ? nameOf(el) : '';
    if (LIVE_ROLES.has(role) && !name && !excerpt(el)) return;
    this.#flush();
    const states = statesOf(el);
    if (el.localName === 'svg') states.push(...new Set(chartFaults(el).map(({ kind }) => kind)));
    if (role === 'iframe' && !frameDocument(el)) states.push('unreadable');
    // Without its text, a row's controls cannot be told from the next row's.
    const words = name || (this.controlsOnly && isGroup ? excerpt(el, 40) : '');
    const head = words ? `${role} ${this.#quote(words)}` : role;
    const tail =
      (operable || !UNREFERENCED.test(role) ? ` (ref=${refOf(el)})` : '') +
      (value ? ` value=${this.#quote(value)}` : '') +
      (states.length > 0 ? ` [${states.join(', ')}]` : '');
    const {
      left,
      lines: { length: at },
    } = this;
    this.#write(head + tail);
    if (isLeaf) return;
    this.#depth++;
    this.#children(el, role === 'row' || role === 'listitem', false);
    this.#flush();
    this.#depth--;
    // Text that opens a nameless group reads better, and costs less, on the group's own line.
    const opening = name ? undefined : /^ *- text (.*)/.exec(this.lines[at + 1] ?? '')?.[1];
    if (opening) this.lines.splice(at, 2, `${'  '.repeat(this.#depth)}- ${role} ${opening}${tail}`);
    const onlyRepeats =
      this.lines.length === at + 1 ||
      (this.lines.length === at + 2 && this.lines[at + 1]?.includes(JSON.stringify(words)));
    if (!this.controlsOnly || operable || !isGroup || !onlyRepeats || this.spent) return;
    const [, control] = this.lines.splice(at);
    this.left = left - 1;
    if (control) this.#write(control.replace(/^ *- /, ''));
  }

  #children(el: Element, inRow: boolean, silent: boolean): void {
    // A long list leaves room for whatever follows it.
    const reserve = this.left / 3;
    let seen = 0;
    for (const node of childrenOf(el)) {
      if (this.left < 0) return;
      if (isText(node)) {
        if (silent || this.controlsOnly) continue;
        if (!node.data.trim() || isTextVisible(node, el)) this.#text += node.data;
      } else if (isElement(node)) {
        if (seen >= LONG_LIST && this.left < reserve && el.childElementCount > seen + LONG_LIST / 4) {
          this.#flush();
          this.truncated = true;
          return this.#write(`… ${el.childElementCount - seen} more`);
        }
        seen++;
        this.#visit(node, inRow, silent);
      }
    }
  }
}
