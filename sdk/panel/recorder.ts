// Reports a person's input as ordinary actions, so that the log can be saved as a flow.
import type { ActionArgs, ActionName } from '../../schema/actions.ts';
import type { EventData } from '../../schema/events.ts';
import { randomId, unknownCause, type Cause } from '../cause/cause.ts';
import { isActing, setGesture } from '../cause/user-input.ts';
import { isSecretField } from '../dom/fields.ts';
import { locatorsOf } from '../dom/locators.ts';
import { isControl } from '../dom/roles.ts';
import { isDisabled } from '../dom/states.ts';
import { isButtonInput, textOf } from '../dom/text.ts';
import { closest, is, isEditable, isToggle, parentOf, styleOf } from '../dom/tree.ts';
import { pageUrl } from '../observers/route.ts';
import { report } from '../report.ts';
import { noteSecret } from '../secrets.ts';

type Started = EventData<'action.started'>;

const MODIFIERS = ['Control', 'Alt', 'Shift', 'Meta'];

const takesText = (el: Element) =>
  isEditable(el) || is(el, 'textarea') || (is(el, 'input') && !isToggle(el) && !isButtonInput(el));

// React gives `onclick` to each element that has a handler, and a pointer cursor is inherited.
const looksClickable = (el: Element) =>
  !el.matches('html, body') &&
  Boolean(
    (el as HTMLElement).onclick ??
    (styleOf(el).cursor === 'pointer' && styleOf(parentOf(el) ?? el).cursor !== 'pointer'),
  );

function controlAt(hit: Element): Element | undefined {
  const el = closest(hit, (at) => isControl(at) || takesText(at) || at.matches('label, summary') || looksClickable(at));
  return is(el, 'label') ? (el.control ?? (looksClickable(el) ? el : undefined)) : el;
}

function stepOn(el: Element, action: ActionName, args?: ActionArgs): Started {
  const locators = locatorsOf(el);
  const isNameless = !(locators.name ?? locators.testid ?? locators.label ?? locators.placeholder) && !takesText(el);
  const text = isNameless ? textOf(el, 'seen', 80).replace(/…$/, '') : '';
  return { id: randomId(8), action, args, url: pageUrl(), locators, target: text ? { text } : undefined };
}

function modifiersOf(event: MouseEvent | KeyboardEvent): ActionArgs | undefined {
  const modifiers = MODIFIERS.filter((name) => event.getModifierState(name));
  return modifiers.length > 0 ? { modifiers } : undefined;
}

export class Recorder {
  /** A field's typing is one step, reported when the person moves on. */
  #typing: { field: Element; step: Started } | undefined;

  constructor(
    /** How many steps have been recorded, while it is on. */
    public steps: number | undefined,
    private readonly begin: (started: Started) => Cause,
    private readonly onStep: () => void,
  ) {}

  handle(event: Event): void {
    if (this.steps === undefined || !event.isTrusted || isActing()) return;
    const hit = event.composedPath()[0] as Element;
    if (event.type === 'pagehide') this.#endTyping();
    else if (event.type === 'input') this.#onInput(hit);
    else if (event.type === 'keydown') this.#onKey(hit, event as KeyboardEvent);
    else if (event.type !== 'dblclick') this.#onPointer(hit, event as PointerEvent);
    else if (!controlAt(hit)) this.#record(stepOn(hit, 'dblclick'));
  }

  start(): void {
    this.steps = 0;
    report({ type: 'demonstration.started', data: {} }, true, unknownCause);
  }

  stop(name?: string): void {
    this.#endTyping();
    report({ type: 'demonstration.ended', data: { steps: this.steps ?? 0, name } }, true, unknownCause);
    this.steps = undefined;
  }

  /** A menu opens as the button goes down, but a finger that goes down may be about to scroll. */
  #onPointer(hit: Element, event: PointerEvent): void {
    const isMoment = event.type === (event.pointerType === 'touch' ? 'click' : 'pointerdown');
    if (isMoment && event.button === 0) this.#activate(controlAt(hit), modifiersOf(event));
  }

  #activate(el: Element | undefined, args?: ActionArgs): void {
    if (!el || isDisabled(el) || closest(el, 'select')) return;
    if (takesText(el) && !el.matches('[role=combobox], [aria-haspopup], [readonly]')) return;
    if (isToggle(el)) this.#record(stepOn(el, el.checked && el.type === 'checkbox' ? 'uncheck' : 'check'));
    else this.#record(stepOn(el, 'click', args));
  }

  #onKey(el: Element, event: KeyboardEvent): void {
    const { key } = event;
    if (event.isComposing || is(el, 'select')) return;
    const isNavigation = takesText(el)
      ? /^Arrow(Up|Down)$/.test(key) && el.role === 'combobox'
      : key.startsWith('Arrow');
    const isPressed = key === 'Enter' || key === 'Escape' || (isControl(el) && isNavigation);
    if (isPressed || (key === ' ' && isControl(el) && !takesText(el)))
      this.#record(stepOn(el, 'press', { key: key === ' ' ? 'Space' : key, ...modifiersOf(event) }));
  }

  #onInput(el: Element): void {
    if (is(el, 'select')) {
      const labels = [...el.selectedOptions].map(({ label }) => label);
      return this.#record(stepOn(el, 'select', { value: el.multiple ? labels : labels[0] }));
    }
    if (!takesText(el) || el.matches('[type=file]')) return;
    if (this.#typing?.field !== el) this.#endTyping();
    const { step } = (this.#typing ??= { field: el, step: stepOn(el, 'fill') });
    const value = isEditable(el) ? (el as HTMLElement).innerText : (el as HTMLInputElement).value;
    step.args = { value };
    step.secret = isSecretField(el) || undefined;
    if (step.secret) noteSecret(value);
  }

  #endTyping(): void {
    const step = this.#typing?.step;
    this.#typing = undefined;
    if (step) this.#record(step);
  }

  #record(step: Started): void {
    this.#endTyping();
    setGesture(this.begin(step));
    this.steps = (this.steps ?? 0) + 1;
    this.onStep();
  }
}
