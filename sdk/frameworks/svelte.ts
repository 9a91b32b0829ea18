import { type Framework, nameOfFile } from './framework.ts';

interface Block {
  type: string;
  /** The file in which the block, or the component's tag, is written. */
  file: string;
  parent?: Block | null;
}

const metaOf = (element: Element): { loc: { file: string }; parent?: Block | null } | undefined =>
  Reflect.get(element, '__svelte_meta');

export const svelte: Framework = {
  owns: (element) => metaOf(element) !== undefined,
  stack(element) {
    const meta = metaOf(element);
    const files = meta ? [meta.loc.file] : [];
    for (let block = meta?.parent; block; block = block.parent) {
      if (block.type === 'component' && block.file !== files.at(-1)) files.push(block.file);
    }
    return files.map(nameOfFile);
  },
};
