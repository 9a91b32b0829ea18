import type { Framework } from './framework.ts';
import { react } from './react.ts';
import { svelte } from './svelte.ts';
import { vue } from './vue.ts';

/** Markup that no framework made, such as `innerHTML`, belongs to the component around it. */
export function nearestOwned(element: Element): [Framework, Element] | undefined {
  for (let node: Element | null = element; node; node = node.parentElement) {
    for (const framework of [react, vue, svelte]) if (framework.owns(node)) return [framework, node];
  }
  return undefined;
}

/** The names of the components around an element, innermost first. */
export function componentStack(element: Element): string[] {
  const owned = nearestOwned(element);
  return owned ? owned[0].stack(owned[1]) : [];
}
