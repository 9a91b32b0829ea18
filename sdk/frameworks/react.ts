import { type Fiber, fiberOf, FiberTag } from './fiber.ts';
import type { Framework } from './framework.ts';

export const WITH_HOOKS: number[] = [FiberTag.function, FiberTag.forwardRef, FiberTag.simpleMemo];

export function nameOfFiber({ tag, type, elementType }: Fiber): string | undefined {
  if (!type || typeof type === 'string' || !(tag === FiberTag.class || WITH_HOOKS.includes(tag))) return undefined;
  const wrapper = typeof elementType === 'string' ? undefined : elementType;
  return wrapper?.displayName || type.displayName || type.render?.displayName || (type.render ?? type).name;
}

export function* fibersAround(element: Element): Generator<Fiber> {
  for (let fiber = fiberOf(element) ?? null; fiber; fiber = fiber.return) yield fiber;
}

export const react: Framework = {
  owns: (element) => fiberOf(element) !== undefined,
  stack: (element) =>
    [...fibersAround(element)].flatMap((fiber) => {
      const onServer = (fiber._debugInfo ?? []).filter((info) => info.env).map((info) => info.name);
      return [nameOfFiber(fiber), ...onServer.toReversed()].filter((name): name is string => Boolean(name));
    }),
};
