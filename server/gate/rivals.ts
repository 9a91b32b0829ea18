// An import need not spell out its file, so a new `cart.js` can take the place of `cart.ts` or `cart/index.js` with no edit.
const MODULE = /\.([cm]?[jt]sx?|json|vue|svelte)$/;

/** A module's path less its extension. */
export const stemOf = (path: string): string | undefined => (MODULE.test(path) ? path.replace(MODULE, '') : undefined);

/** The stems of the files that an import of this one could lead to instead. */
export function rivalStemsOf(path: string): string[] {
  const stem = stemOf(path);
  if (stem === undefined) return [];
  return stem.endsWith('/index') ? [stem, stem.slice(0, -'/index'.length)] : [stem];
}
