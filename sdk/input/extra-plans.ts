// The actions whose code comes with the extras.
import { deepActiveElement, shadowOf } from '../dom/roots.ts';
import { resolveTarget } from '../dom/target.ts';
import { closest, contains, is } from '../dom/tree.ts';
import { Refusal } from '../refusal.ts';
import { commit } from './changes.ts';
import { chooseNative, nativeOptions } from './choosing.ts';
import { CHOOSER, defaultButton, formOf, isSubmitButton, requestSubmit } from './controls.ts';
import { drag } from './dragging.ts';
import { chooseDrawn } from './drawn-lists.ts';
import { isFocusable, moveFocus } from './focus.ts';
import { holding, keyTarget, takeKeyboard } from './keyboard.ts';
import { parseChord } from './keys.ts';
import { parseModifiers } from './modifiers.ts';
import { refuse, textFor, type Plan } from './plan.ts';
import { pressKey, type } from './typing.ts';
import { upload } from './uploading.ts';

export const EXTRA_PLANS = {
  type(el, args) {
    const text = textFor(el, args.text ?? args.value, 'type needs args.text, a string.');
    return ({ pace }) => type(el, text, pace);
  },
  press(el, { text, key, value, modifiers, holdMs }) {
    const spelling = text ?? key ?? value;
    if (typeof spelling !== 'string') refuse('press needs args.text, a key such as "Enter" or "Control+a".');
    const chord = parseChord(spelling, modifiers);
    return async ({ pace }) => {
      await takeKeyboard(el);
      await holding(el, chord.modifiers, () => pressKey(el, chord, holdMs ? () => pace(holdMs) : undefined));
    };
  },
  select(el, args, target) {
    const value = args.value ?? args.text ?? (is(target, 'option') ? target.value : undefined);
    if (value === undefined) refuse("select needs args.value: an option's value or label, or a list of them.");
    if (!el.matches(CHOOSER))
      refuse('The target is not a select, combobox or listbox. Click it, then click the option.', el);
    if (!is(el, 'select')) return ({ pace }) => chooseDrawn(el, [value].flat(), pace);
    const chosen = nativeOptions(el, [value].flat());
    return () => chooseNative(el, chosen);
  },
  upload(el, args) {
    if (args.path === undefined && args.content === undefined && args.name === undefined)
      refuse('upload needs args.path, or args.name with args.content.');
    return ({ file, pace }) => upload(el, args, file, pace);
  },
  drag(el, { to, toRef, modifiers, holdMs }) {
    if (!to && toRef === undefined) refuse('drag needs args.to, a query, or args.toRef.');
    const goal = resolveTarget({ ref: toRef, target: to });
    if (goal.ownerDocument !== el.ownerDocument) throw new Refusal('unsupported', 'A drag cannot leave its frame.');
    return ({ pace }) => drag(el, goal, parseModifiers(modifiers), holdMs, pace);
  },
  focus(el) {
    const focusable =
      (is(el, 'label') && el.control) ||
      (shadowOf(el)?.delegatesFocus ? el : closest(el, (at) => isFocusable(at) || at.matches(':disabled')));
    if (!focusable) refuse('The target cannot take focus. Send a control.', el);
    return () => moveFocus(focusable);
  },
  blur: (el) => async () => {
    // Leaving a field is what the page listens for, so one that lacks focus is entered first.
    if (!contains(el, deepActiveElement())) await takeKeyboard(el);
    moveFocus(undefined);
  },
  submit(el) {
    const form = formOf(el);
    if (!form) refuse('The target is not in a form. Click the button that sends it.', el);
    return () => {
      commit(keyTarget(el));
      requestSubmit(form, isSubmitButton(el) ? el : defaultButton(form));
    };
  },
  scrollIntoView:
    (el) =>
    ({ pace }) => {
      el.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
      // Scroll listeners and intersection observers hear of it with the next frame.
      return pace(40);
    },
} satisfies Record<string, Plan>;
