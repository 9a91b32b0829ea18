// The page's half of `native: true`: it aims and takes focus, and the driven browser sends the trusted input.
import type { ActionArgs, ActionName, Gesture } from '../../schema/actions.ts';
import { inTab } from '../dom/layout.ts';
import { isChecked } from '../dom/states.ts';
import { resolveTarget } from '../dom/target.ts';
import { is } from '../dom/tree.ts';
import { aim, aimInView } from './aim.ts';
import { moveCaret } from './caret.ts';
import { controlFor } from './controls.ts';
import { isPicker, selectContent } from './editing.ts';
import { takeKeyboard } from './keyboard.ts';
import { parseChord } from './keys.ts';
import { keysHeld, parseModifiers } from './modifiers.ts';

/** Returns nothing for an action that a person does in the browser's own widgets, such as a file or date picker. */
export async function planGesture(target: Element, action: ActionName, args: ActionArgs): Promise<Gesture | undefined> {
  const el = controlFor(target, action);
  if (is(el, 'select') && action !== 'press') return undefined;
  const modifiers = keysHeld(parseModifiers(args.modifiers));
  const pointing = (clicks: number) => ({ at: inTab(el, aimInView(el)), clicks, modifiers });
  switch (action) {
    case 'hover':
    case 'click':
    case 'dblclick':
      return pointing({ hover: 0, click: 1, dblclick: 2 }[action]);
    case 'check':
    case 'uncheck':
      return pointing(Number(isChecked(el) !== (action === 'check')));
    case 'drag': {
      const goal = resolveTarget({ ref: args.toRef, target: args.to });
      return { ...pointing(0), to: inTab(goal, aim(goal)) };
    }
    case 'press': {
      const chord = parseChord(String(args.text ?? args.key ?? args.value), args.modifiers);
      await takeKeyboard(el);
      return { chord: chord.key, modifiers: keysHeld(chord.modifiers) };
    }
    case 'type':
    case 'fill':
    case 'clear': {
      if (isPicker(el)) return undefined;
      const hasMoved = await takeKeyboard(el);
      if (action !== 'type') selectContent(el);
      else if (hasMoved) moveCaret(el, false, 'forward', 'documentboundary');
      return { modifiers: [] };
    }
    default:
      return undefined;
  }
}
