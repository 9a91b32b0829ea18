// Enforces which top-level folder may import which, and that TypeBox never reaches the page.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { parseSync } from 'oxc-parser';

const MAY_IMPORT: Record<string, string[]> = {
  schema: [],
  sdk: ['schema'],
  server: ['schema', 'adapters'],
  plugins: ['schema', 'adapters'],
  adapters: ['schema', 'sdk'],
  e2e: [],
};
const SCHEMA_FOR_THE_PAGE = ['schema/constants.ts', 'schema/keys.ts', 'schema/matching.ts'];

function violation(folder: string, target: string, isTypeOnly: boolean): string | undefined {
  const [targetFolder = ''] = target.split('/');
  if (targetFolder === folder || target === 'package.json') return undefined;
  if (!MAY_IMPORT[folder]?.includes(targetFolder)) return `${folder}/ may not import ${target}`;
  const bringsTypeBox = folder === 'sdk' && !isTypeOnly && !SCHEMA_FOR_THE_PAGE.includes(target);
  return bringsTypeBox ? `the page may import only types from ${target}` : undefined;
}

function importsOf(file: string): { source: string; isTypeOnly: boolean }[] {
  const code = readFileSync(file, 'utf8');
  const { staticImports, staticExports, dynamicImports } = parseSync(file, code).module;
  return [
    ...staticImports.map(({ moduleRequest, start }) => ({
      source: moduleRequest.value,
      isTypeOnly: code.startsWith('import type', start),
    })),
    ...staticExports.flatMap(({ entries }) =>
      entries.map(({ moduleRequest, isType }) => ({ source: moduleRequest?.value ?? '', isTypeOnly: isType })),
    ),
    ...dynamicImports.map(({ moduleRequest: { start, end } }) => ({
      source: code.slice(start + 1, end - 1),
      isTypeOnly: false,
    })),
  ];
}

function* sourceFiles(folder: string): Generator<string> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (/^(node_modules|dist|target|\..*)$/.test(entry.name)) continue;
    if (entry.isDirectory()) yield* sourceFiles(join(folder, entry.name));
    else if (/\.[cm]?[jt]sx?$/.test(entry.name)) yield join(folder, entry.name);
  }
}

for (const folder of Object.keys(MAY_IMPORT)) {
  for (const file of sourceFiles(folder)) {
    for (const { source, isTypeOnly } of importsOf(file).filter((found) => found.source.startsWith('.'))) {
      const target = relative('.', join(dirname(file), source)).replaceAll(sep, '/');
      const problem = violation(folder, target, isTypeOnly);
      if (!problem) continue;
      console.error(`${file}: ${problem}`);
      process.exitCode = 1;
    }
  }
}
