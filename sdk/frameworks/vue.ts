import { type Framework, nameOfFile } from './framework.ts';

export interface Instance {
  type: { name?: string; __name?: string; __file?: string };
  parent: Instance | null;
  setupState: Record<string, unknown>;
  data: Record<string, unknown>;
  /** The bindings of `setup` before Vue unwraps their refs. */
  devtoolsRawSetupState?: Record<string, { __v_isRef?: boolean; __v_isReactive?: boolean } | null | undefined>;
}

const instanceOf = (element: Element): Instance | null => Reflect.get(element, '__vueParentComponent') ?? null;

export function* instancesAround(element: Element): Generator<Instance> {
  for (let instance = instanceOf(element); instance; instance = instance.parent) yield instance;
}

export const nameOfInstance = ({ type }: Instance) =>
  type.name ?? type.__name ?? (type.__file ? nameOfFile(type.__file) : 'Anonymous');

export const vue: Framework = {
  owns: (element) => instanceOf(element) !== null,
  stack: (element) => [...instancesAround(element)].map(nameOfInstance),
};
