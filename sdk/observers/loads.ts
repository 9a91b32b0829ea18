// Scripts, style sheets and frames that an action adds are its work until they load.
import { enter } from '../cause/cause.ts';
import { finishTask, hold } from '../cause/work.ts';
import { noteFrameLoad } from '../frames/frames.ts';
import type { Realm } from '../patch.ts';

/** Some never report their load, such as a script of an unknown type. */
const LOAD_WAIT_MS = 3000;
const FRAME = 'iframe[src]:not([loading=lazy], [src^=about], [src=""]), iframe[srcdoc]';
const LOADED = `script[src], link[rel=stylesheet][href], ${FRAME}`;

function awaitLoad(element: Element): void {
  const task = hold(`a ${element.localName} that is loading`, LOAD_WAIT_MS);
  if (element.localName === 'iframe') noteFrameLoad(element, task.cause.chain.id);
  const onLoad = () => {
    finishTask(task);
    enter(task.cause);
  };
  for (const type of ['load', 'error']) element.addEventListener(type, onLoad, { capture: true, once: true });
}

function loadsIn({ type, target, attributeName, addedNodes }: MutationRecord, hasFrames: boolean): Element[] {
  if (type === 'attributes')
    return /^src(doc)?$/.test(attributeName ?? '') && (target as Element).matches(FRAME) ? [target as Element] : [];
  // Searching what was added costs time, so it is left out where there can be no frame to find.
  const added = (hasFrames ? [...addedNodes] : [addedNodes[0]]) as (Element | undefined)[];
  return added.flatMap((node) => {
    if (node?.matches?.(LOADED)) return node;
    return hasFrames && node?.firstElementChild ? [...node.querySelectorAll(FRAME)] : [];
  });
}

export function awaitLoads(realm: Realm, records: MutationRecord[]): void {
  const hasFrames = realm.window.length > 0;
  for (const element of new Set(records.flatMap((record) => loadsIn(record, hasFrames))))
    if (element.isConnected) awaitLoad(element);
}

/** An image is no work, but a page may show more once it has come. */
export const isLoadingImage = (): boolean =>
  [...document.images].some(({ complete, loading }) => !complete && loading !== 'lazy');
