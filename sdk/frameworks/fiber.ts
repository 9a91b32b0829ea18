export interface Hook {
  next: Hook | null;
  queue: { lastRenderedState?: unknown; getSnapshot?: () => unknown; value?: unknown } | null;
}

export interface ComponentType {
  displayName?: string;
  name?: string;
  render?: ComponentType;
  type?: ComponentType;
}

/** The fields of React's fiber that have kept their meaning since React 17. */
export interface Fiber {
  tag: number;
  type: ComponentType | string | null;
  elementType: ComponentType | string | null;
  return: Fiber | null;
  child: Fiber | null;
  sibling: Fiber | null;
  alternate: Fiber | null;
  stateNode: { state?: unknown; current?: Fiber } | null;
  memoizedProps: Record<string, unknown> | null;
  memoizedState: (Hook & { isDehydrated?: boolean; dehydrated?: unknown }) | null;
  /** The server components that rendered this fiber, outermost first. */
  _debugInfo?: { name?: string; env?: string; awaited?: unknown }[] | null;
}

export const FiberTag = { function: 0, class: 1, provider: 10, forwardRef: 11, simpleMemo: 15 } as const;

// React ends its keys with a random suffix.
function valueUnder(node: Node, prefix: string): unknown {
  const key = Object.keys(node).find((name) => name.startsWith(prefix));
  return (key && Reflect.get(node, key)) || undefined;
}

export const fiberOf = (node: Node) => valueUnder(node, '__reactFiber$') as Fiber | undefined;

/** The props of the last commit, which the node's fiber may not hold: it can be the older of a pair. */
export const propsOf = (node: Node) => valueUnder(node, '__reactProps$') as Fiber['memoizedProps'] | undefined;

/** The committed root of the tree that React renders into this node. */
export const rootIn = (node: Node) => (valueUnder(node, '__reactContainer$') as Fiber | undefined)?.stateNode?.current;
