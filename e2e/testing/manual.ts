// The manual as data, so that tests take their examples from its pages.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE } from './project.ts';

export const PAGES = [
  'README.md',
  ...readdirSync(join(PACKAGE, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

export const textOf = (path: string): string => readFileSync(join(PACKAGE, path), 'utf8').replaceAll('\r\n', '\n');

/** Every match of a global pattern, with its page and line. */
export const inManual = (pattern: RegExp) =>
  PAGES.flatMap((page) =>
    [...textOf(page).matchAll(pattern)].map((match) => {
      const line = match.input.slice(0, match.index).split('\n').length;
      return { page, line, place: `${page}:${line}`, match };
    }),
  );

/** The fenced blocks. A fence's label is its language, and then what the block is: "json claim". */
export const BLOCKS = inManual(/^```(.*)\n([^]*?)\n```$/gm).map(({ match: [, label = '', text = ''], ...where }) => ({
  ...where,
  label,
  text,
}));

/** How each kind of block is checked, by the files of e2e/manual. A block with any other label fails `npm test`. */
const LABELS = {
  commands: /^(sh|yaml workflow)$/,
  transcript: /^text (gate|init)$/,
  call: /^json reticle_\w+$/,
  /** A tool's name and its arguments on each line. */
  calls: /^jsonc$/,
  claim: /^json claim$/,
  query: /^json query$/,
  flow: /^json flow$/,
  reply: /^json reply reticle_\w+$/,
  config: /^json \.reticle\.json$/,
  agentConfig: /^json \.mcp\.json$/,
  babelConfig: /^json \.babelrc$/,
  scriptTag: /^html$/,
  appCode: /^(js|ts)$/,
  ownCode: /^ts [\w/-]+\.ts$/,
  /** Rust and Tauri's config need a desktop, where `npm run test:desktop` has their like. The others are pictures. */
  notRun: /^(rust|json tauri\.conf\.json|mermaid|text sample)$/,
};

export const isChecked = (label: string): boolean => Object.values(LABELS).some((pattern) => pattern.test(label));

export function blocksOf(kind: keyof typeof LABELS) {
  const blocks = BLOCKS.filter(({ label }) => LABELS[kind].test(label));
  if (blocks.length === 0) throw new Error(`The manual has no block of the kind "${kind}".`);
  return blocks;
}
