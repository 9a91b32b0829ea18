import type { ActionArgs, ActionName } from '../../schema/actions.ts';
import { isChecked } from '../dom/states.ts';
import { is } from '../dom/tree.ts';
import { loadedExtras, loadExtras, type Extras } from '../extras/load.ts';
import { click, hover } from './clicking.ts';
import { CHECKABLE, controlFor, TEXT_FIELD } from './controls.ts';
import { flush } from './events.ts';
import { fill } from './filling.ts';
import { parseModifiers } from './modifiers.ts';
import { refuse, textFor, type ActionContext, type Plan } from './plan.ts';

const filling: Plan = (el, args) => {
  if (!el.matches(`${TEXT_FIELD},[role=textbox][contenteditable]`))
    refuse('The target is not a text field. Use select for a list, check for a checkbox, or type to send keys.', el);
  const value = textFor(el, args.value ?? args.text, 'fill needs args.value, a string.');
  return ({ pace }) => fill(el, value, pace);
};

const clicking =
  (times: number): Plan =>
  (el, args, target) => {
    const picking = is(target, 'option') && is(el, 'select') && loadedExtras()?.planPick(el, target);
    return picking || (({ pace }) => click(el, args, pace, times));
  };

const checking =
  (wanted: boolean): Plan =>
  (el) => {
    if (!el.matches(CHECKABLE)) refuse('The target is not a checkbox, radio button or switch. Use click.', el);
    if (!wanted && el.matches('[type=radio],[role=radio]'))
      refuse('A radio button is unchecked by checking another one.', el);
    const isMixed = () => el.matches('[type=checkbox]:indeterminate,[aria-checked=mixed]');
    return async ({ pace }) => {
      if (isMixed()) await click(el, {}, pace);
      if (isChecked(el) !== wanted) await click(el, {}, pace);
    };
  };

const PLANS: Record<Exclude<ActionName, keyof Extras['EXTRA_PLANS']>, Plan> = {
  click: clicking(1),
  dblclick: clicking(2),
  hover:
    (el, args) =>
    ({ pace }) =>
      hover(el, args, pace),
  check: checking(true),
  uncheck: checking(false),
  fill: filling,
  clear: (el, _args, target) => filling(el, { value: '' }, target),
};

function plan(el: Element, action: ActionName, args: ActionArgs): ReturnType<Plan> {
  parseModifiers(args.modifiers);
  const plans = { ...PLANS, ...loadedExtras()?.EXTRA_PLANS } as Record<ActionName, Plan>;
  return plans[action](controlFor(el, action), args, el);
}

/** Loads the code that an action needs. It comes first, so that the action neither waits nor fails half way. */
export async function prepareFor(action: ActionName, { native }: ActionArgs = {}): Promise<void> {
  if (native || !(action in PLANS)) await loadExtras();
}

/** The same, for what only the target tells. */
export async function prepareForTarget(el: Element): Promise<void> {
  if (is(el, 'option')) await loadExtras();
}

/** Throws a `Refusal` if the action makes no sense for this element or these arguments. */
export function checkAction(el: Element, action: ActionName, args: ActionArgs = {}): void {
  plan(el, action, args);
}

export async function perform(
  el: Element,
  action: ActionName,
  args: ActionArgs,
  context: ActionContext,
): Promise<void> {
  await plan(el, action, args)(context);
  await flush();
}
