import { delayed, enter, currentCause, isWork, type Cause } from '../cause/cause.ts';
import { layoutCause } from '../cause/layout.ts';
import { likeOf } from '../cause/likeness.ts';
import { beforeListening, listenTo } from '../cause/listeners.ts';
import { finishTask, startTask } from '../cause/work.ts';
import { doorSelector, frameDocument, selectAll, shadowOf } from '../dom/roots.ts';
import { rootOf } from '../dom/tree.ts';
import { propsOf } from '../frameworks/fiber.ts';
import { native, safely } from '../native.ts';
import type { Patches, Realm } from '../patch.ts';
import { report } from '../report.ts';

type CssEvent = Partial<AnimationEvent & TransitionEvent> & Event;

const CSS_EVENTS = 'animationstart animationend transitionrun transitionend';
const CHECK_EVERY_MS = 500;
/** A hidden tab may draw no frame at all. */
const HIDDEN_GRACE_MS = 3000;

export function selectorOf(element: Element): string {
  const testid = element.getAttribute('data-testid');
  const classes = [...element.classList].slice(0, 3).map((name) => `.${name}`);
  return `${element.localName}${element.id && `#${element.id}`}${classes.join('')}${testid ? `[data-testid=${testid}]` : ''}`;
}

/** Reports a start, and returns the function that reports the end, given the time on the animation's own clock. */
function begin(name: string, element: Element, cause: Cause): (playedMs: number) => void {
  const data = { name, target: selectorOf(element) };
  const background = report({ type: 'animation.started', data }, likeOf(`animation ${name} ${data.target}`), cause);
  return (playedMs) => {
    enter(delayed(cause, playedMs));
    report({ type: 'animation.ended', data }, background);
  };
}

export const remainingMs = ({ effect, currentTime, playbackRate }: Animation): number =>
  ((playbackRate < 0 ? 0 : Number(effect?.getComputedTiming().endTime)) - Number(currentTime)) / playbackRate;

const awaited = new WeakSet<Animation>();

/**
 * An animation is work only when the app waits for its end, as it does to remove a row after it has faded.
 * It moves with the frames, however late those come, so in a tab that shows, no amount of time ends the wait.
 */
function awaitEnd(animation: Animation): void {
  const leftMs = remainingMs(animation);
  const dueAt = native.now() + leftMs;
  const cause = delayed(currentCause(), leftMs);
  if (animation.playState !== 'running' || !isWork(cause) || awaited.has(animation)) return;
  awaited.add(animation);
  const task = startTask({ cause, what: 'an animation' });
  const listening = new AbortController();
  function end(): void {
    awaited.delete(animation);
    listening.abort();
    finishTask(task);
  }
  function checkProgress(): void {
    if (listening.signal.aborted) return;
    const isStuck = document.hidden && native.now() > dueAt + HIDDEN_GRACE_MS;
    if (animation.playState === 'paused' || isStuck) end();
    else native.setTimeout(checkProgress, CHECK_EVERY_MS);
  }
  // The promise can resolve a frame before the event.
  animation.finished.then(() => enter(cause), end);
  listenTo.call(animation, 'finish', () => enter(cause), { signal: listening.signal });
  listenTo.call(animation, 'finish', end, { signal: listening.signal });
  native.setTimeout(checkProgress, leftMs + CHECK_EVERY_MS);
}

/** Elements on which the app listens for the end of a CSS animation or transition. React listens on its root instead. */
const heard = new WeakSet<Node>();

/** Call when an action's work has changed `node`. The browser itself would tell of an animation only with the next frame. */
export function awaitCssEnds(node: Node): void {
  const props = propsOf(node);
  if (heard.has(node) || props?.onAnimationEnd || props?.onTransitionEnd)
    (node as Element).getAnimations().forEach(awaitEnd);
}

const running = new WeakMap<Element, Map<string, (playedMs: number) => void>>();

function onCssEvent(event: CssEvent): void {
  const element = event.target as Element;
  const name = event.animationName ?? event.propertyName ?? '';
  const ends = running.get(element) ?? new Map<string, (playedMs: number) => void>();
  running.set(element, ends);
  if (event.type.endsWith('end')) {
    ends.get(name)?.((event.elapsedTime ?? 0) * 1000);
    ends.delete(name);
  } else {
    enter(layoutCause());
    ends.set(name, begin(name, element, currentCause()));
  }
}

/** These events do not leave their shadow root. Slotted elements are heard in their own tree. */
export function observeShadowAnimations(root: ShadowRoot): void {
  const listener = (event: Event) => safely(() => rootOf(event.target as Node) === root && onCssEvent(event));
  for (const type of CSS_EVENTS.split(' ')) root.addEventListener(type, listener, true);
}

export function observeAnimations(realm: Realm, patches: Patches): void {
  patches.listen(realm, CSS_EVENTS, onCssEvent);
  beforeListening(realm.Animation, 'finish', patches, awaitEnd);
  beforeListening(realm.HTMLElement, 'animationend transitionend', patches, (element) => {
    heard.add(element);
    // The app may start the animation next.
    if (isWork(currentCause())) queueMicrotask(() => awaitCssEnds(element));
  });
  patches.getter(realm.Animation.prototype, 'finished', (animation, finished) => {
    awaitEnd(animation);
    return finished;
  });
  patches.method(realm.Element.prototype, 'animate', (call, _args, element) => {
    const animation = call();
    const end = begin(animation.id || 'animate', element, currentCause());
    listenTo.call(animation, 'finish', () => end(Number(animation.currentTime)), { once: true });
    return animation;
  });
}

/** A document lists none of the animations in its shadow roots and frames. */
export const allAnimations = (): Animation[] =>
  [document, ...selectAll(doorSelector()).flatMap((door) => shadowOf(door) ?? frameDocument(door) ?? [])].flatMap(
    (root) => root.getAnimations(),
  );

/** Whether an animation is running that will end, and whose end the app may be waiting for. */
export const isAnimating = (): boolean =>
  allAnimations().some(
    (animation) => animation.playState === 'running' && animation.effect?.getComputedTiming().endTime !== Infinity,
  );
