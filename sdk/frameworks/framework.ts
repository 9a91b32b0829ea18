/** Reads what a framework's development build leaves on its elements. */
export interface Framework {
  /** Whether the framework rendered this very element. */
  owns(element: Element): boolean;
  /** The names of the components around the element, innermost first. */
  stack(element: Element): string[];
}

/** `src/cart/Total.vue` gives `Total`. */
export const nameOfFile = (file: string): string => file.replace(/^.*[\\/]|\.\w+$/g, '');
