import type { ActionArgs } from '../../schema/actions.ts';
import { aim } from './aim.ts';
import { flush, type Pace } from './events.ts';
import { holding } from './keyboard.ts';
import { parseModifiers } from './modifiers.ts';
import { movePointer, Press } from './pointer.ts';

export async function hover(el: Element, { modifiers, holdMs }: ActionArgs, pace: Pace): Promise<void> {
  movePointer(aim(el), parseModifiers(modifiers));
  await (holdMs ? pace(holdMs) : flush());
}

export async function click(el: Element, args: ActionArgs, pace: Pace, times = 1): Promise<void> {
  const modifiers = parseModifiers(args.modifiers);
  await holding(el.ownerDocument.body, modifiers, async () => {
    let spot = aim(el);
    movePointer(spot, modifiers);
    await flush();
    for (let count = 1; count <= times; count++) {
      if (!spot.target.isConnected && el.isConnected) spot = aim(el);
      const press = new Press(spot, args.button, modifiers, count);
      await press.down();
      if (args.holdMs) await pace(args.holdMs);
      await press.up();
    }
  });
}
