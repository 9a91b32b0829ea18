import { closest, realmOf } from '../dom/tree.ts';
import { aim, aimInView, elementAt, type Spot } from './aim.ts';
import { fire, flush, type Modifiers, type Pace } from './events.ts';
import { movePointer, positionAt, Press } from './pointer.ts';

const STEPS = 6;
const FRAME_MS = 20;
/** Past the distance at which libraries take a press for a drag. */
const NUDGE_PX = 12;

export function newTransfer(el: Element): DataTransfer {
  // On a transfer that a script has made, Chromium ignores what is assigned to these.
  return Object.defineProperties(new (realmOf(el).DataTransfer)(), {
    effectAllowed: { value: 'all', writable: true },
    dropEffect: { value: 'none', writable: true },
  });
}

/** Carries `dataTransfer` over each spot, and drops it on the last if the page accepts it there. */
export async function dropAlong(
  dataTransfer: DataTransfer,
  path: Iterable<Spot>,
  pace: Pace,
  source?: Element,
): Promise<void> {
  let over: Spot | undefined;
  let accepted = false;
  const send = (el: Element, type: string, spot: Spot, relatedTarget?: Element) =>
    fire(el, 'DragEvent', type, { ...positionAt(spot), dataTransfer, relatedTarget, buttons: type === 'drop' ? 0 : 1 });
  for (const spot of path) {
    if (source) send(source, 'drag', spot);
    if (spot.target !== over?.target) {
      send(spot.target, 'dragenter', spot, over?.target);
      if (over) send(over.target, 'dragleave', spot, spot.target);
      await flush();
    }
    over = spot;
    dataTransfer.dropEffect = /^(move|linkMove)$/.test(dataTransfer.effectAllowed) ? 'move' : 'copy';
    accepted = !send(spot.target, 'dragover', spot) && (dataTransfer.dropEffect as string) !== 'none';
    await pace(FRAME_MS);
  }
  if (!over) return;
  if (!accepted) dataTransfer.dropEffect = 'none';
  send(over.target, accepted ? 'drop' : 'dragleave', over);
  await flush();
  if (source) fire(source, 'DragEvent', 'dragend', { ...positionAt(over), dataTransfer, cancelable: false });
}

/** The spots from `start` to `to`. Each is looked up when it is reached, as things move out of the way. */
function* pathTo(start: Spot, to: Element, known: Spot | undefined): Generator<Spot> {
  const end = known ?? aimInView(to);
  for (let step = 1; step <= STEPS + 1; step++) {
    const part = Math.min(1, step / STEPS);
    const [x, y] = [start.x + (end.x - start.x) * part, start.y + (end.y - start.y) * part];
    yield { x, y, target: elementAt(to.ownerDocument, x, y) ?? to };
  }
}

export async function drag(
  el: Element,
  to: Element,
  modifiers: Modifiers,
  holdMs: number | undefined,
  pace: Pace,
): Promise<void> {
  const start = aim(el);
  const goal = aim(to);
  const path = pathTo(start, to, goal.missed ? undefined : goal);
  movePointer(start, modifiers);
  const press = new Press(start, 'left', modifiers);
  const mayDragNatively = await press.down();
  await pace(holdMs ?? FRAME_MS);
  const share = Math.min(1, NUDGE_PX / Math.hypot(goal.x - start.x, goal.y - start.y));
  let spot = { ...start, x: start.x + (goal.x - start.x) * share, y: start.y + (goal.y - start.y) * share };
  press.move(spot);
  const source = mayDragNatively ? closest(start.target, (at) => (at as HTMLElement).draggable) : undefined;
  const dataTransfer = newTransfer(el);
  if (source && fire(source, 'DragEvent', 'dragstart', { ...positionAt(start), dataTransfer, buttons: 1 })) {
    press.cancel();
    await pace(FRAME_MS);
    return dropAlong(dataTransfer, path, pace, source);
  }
  await pace(FRAME_MS);
  for (spot of path) {
    press.move(spot);
    await pace(FRAME_MS);
  }
  await press.up(spot);
}
