import { nearestOwned } from './components.ts';
import { type Fiber, FiberTag, type Hook } from './fiber.ts';
import { fibersAround, nameOfFiber, react, WITH_HOOKS } from './react.ts';
import { type Instance, instancesAround, nameOfInstance, vue } from './vue.ts';

export interface ComponentState {
  component: string;
  value: unknown;
}

/** An element may point at the older of a fiber's two copies, so state is read from the queues that they share. */
function stateOfFiber(fiber: Fiber): unknown {
  if (fiber.tag === FiberTag.class) return fiber.stateNode?.state ?? undefined;
  if (!WITH_HOOKS.includes(fiber.tag)) return undefined;
  const values = [];
  for (let hook: Hook | null = fiber.memoizedState; hook; hook = hook.next) {
    if (hook.queue) values.push(hook.queue.getSnapshot ? hook.queue.value : hook.queue.lastRenderedState);
  }
  return values.length > 0 ? values : undefined;
}

function reactState(element: Element): ComponentState | undefined {
  for (const fiber of fibersAround(element)) {
    const value = stateOfFiber(fiber);
    if (value !== undefined) return { component: nameOfFiber(fiber) || 'Anonymous', value };
  }
  return undefined;
}

function stateOfInstance({ data, setupState, devtoolsRawSetupState = {} }: Instance): Record<string, unknown> {
  const reactive = Object.entries(devtoolsRawSetupState).filter(([, raw]) => raw?.__v_isRef || raw?.__v_isReactive);
  return { ...data, ...Object.fromEntries(reactive.map(([name]) => [name, setupState[name]])) };
}

function vueState(element: Element): ComponentState | undefined {
  for (const instance of instancesAround(element)) {
    const value = stateOfInstance(instance);
    if (Object.keys(value).length > 0) return { component: nameOfInstance(instance), value };
  }
  return undefined;
}

/** Svelte keeps state in closures, so the Vite plugin leaves a reader on each component's outermost elements. */
function svelteState(element: Element): ComponentState | undefined {
  for (let node: Element | null = element; node; node = node.parentElement) {
    const read: (() => ComponentState) | undefined = Reflect.get(node, '__reticleState');
    if (read) return read();
  }
  return undefined;
}

/** The state of the nearest component that has any. For a React function that is its state hooks, in order. */
export function componentState(element: Element): ComponentState | undefined {
  const [framework, owned] = nearestOwned(element) ?? [];
  if (!owned) return undefined;
  if (framework === react) return reactState(owned);
  return framework === vue ? vueState(owned) : svelteState(owned);
}
