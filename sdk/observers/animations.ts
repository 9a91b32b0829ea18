import { delayed, enter, currentCause, isWork, type Cause } from '../cause/cause.ts';
import { layoutCause } from '../cause/layout.ts';
import { likeOf } from '../cause/likeness.ts';
import { finishTask, hold } from '../cause/work.ts';
import { native, safely } from '../native.ts';
import type { Patches, Realm } from '../patch.ts';
import { report } from '../report.ts';

type CssEvent = Partial<AnimationEvent & TransitionEvent> & Event;

export function selectorOf(element: Element): string {
  const testid = element.getAttribute('data-testid');
  const classes = [...element.classList].slice(0, 3).map((name) => `.${name}`);
  return `${element.localName}${element.id && `#${element.id}`}${classes.join('')}${testid ? `[data-testid=${testid}]` : ''}`;
}

/** Reports a start, and returns the function that reports the end under the same cause. */
function begin(name: string, element: Element, cause: Cause): () => void {
  const data = { name, target: selectorOf(element) };
  const startedAt = native.now();
  const background = report({ type: 'animation.started', data }, likeOf(`animation ${name} ${data.target}`), cause);
  return () => {
    enter(delayed(cause, native.now() - startedAt));
    report({ type: 'animation.ended', data }, background);
  };
}

/** An animation is work only when the app waits for its end, as it does to remove a row after it has faded. */
function awaitEnd(animation: Animation): void {
  const leftMs = Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime);
  const cause = delayed(currentCause(), leftMs);
  if (animation.playState !== 'running' || !isWork(cause) || awaited.has(animation)) return;
  awaited.add(animation);
  const task = hold('an animation', leftMs + 3000, cause);
  const resume = () => (finishTask(task), enter(cause));
  animation.finished.then(resume, () => finishTask(task));
}
const awaited = new WeakSet<Animation>();

export function observeAnimations(realm: Realm, patches: Patches): void {
  patches.getter(realm.Animation.prototype, 'finished', (animation, finished) => (awaitEnd(animation), finished));
  patches.setter(realm.Animation.prototype, 'onfinish', awaitEnd);
  const running = new WeakMap<object, Map<string, () => void>>();
  const nameOf = (event: CssEvent) => event.animationName ?? event.propertyName ?? '';

  patches.listen<CssEvent>(realm, 'animationstart transitionrun', (event) => {
    const element = event.target as Element;
    enter(layoutCause());
    safely(() =>
      running.set(
        element,
        (running.get(element) ?? new Map<string, () => void>()).set(
          nameOf(event),
          begin(nameOf(event), element, currentCause()),
        ),
      ),
    );
  });
  patches.listen<CssEvent>(realm, 'animationend transitionend', (event) => {
    const ends = running.get(event.target as Element);
    ends?.get(nameOf(event))?.();
    ends?.delete(nameOf(event));
  });
  patches.method(realm.Element.prototype, 'animate', (call, _args, element) => {
    const animation = call();
    safely(() =>
      animation.addEventListener('finish', begin(animation.id || 'animate', element, currentCause()), { once: true }),
    );
    return animation;
  });
}

/** Whether an animation is running that will end, and whose end the app may be waiting for. */
export const isAnimating = (): boolean =>
  document
    .getAnimations()
    .some(
      (animation) => animation.playState === 'running' && animation.effect?.getComputedTiming().endTime !== Infinity,
    );
