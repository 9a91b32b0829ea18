// What can be told of the manual by reading it. `npm run test:manual` runs its examples.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { BLOCKS, inManual, isChecked, PAGES, textOf } from '../testing/manual.ts';
import { PACKAGE } from '../testing/project.ts';

it('links only to pages and headings that exist, and the README to every page', () => {
  const isBroken = ({ page, match: [, file, heading] }) => {
    const target = file ? join(dirname(page), file) : page;
    if (!existsSync(join(PACKAGE, target))) return true;
    const headings = [...textOf(target).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
    return heading !== undefined && !headings.includes(heading);
  };
  expect(
    inManual(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)
      .filter(isBroken)
      .map(({ place, match }) => `${place}: ${match[0]}`),
  ).toEqual([]);
  expect(PAGES.slice(1).filter((path) => !textOf('README.md').includes(`(${path})`))).toEqual([]);
});

it('names only scripts, commands and options that exist', () => {
  const { scripts } = JSON.parse(textOf('package.json'));
  const named = inManual(/npm run ((?:test|db):\w+|demo|bench|soak|docs|lint)/g).map(({ match }) => match[1]);
  expect(named.filter((name) => !(name in scripts))).toEqual([]);

  // That page is generated from the command line itself.
  const sections = textOf('docs/cli.md').split(/^##+ /m);
  const uses = inManual(/(?:^|`)reticle (\w+)([^`\n]*)/gm).filter(({ page }) => page !== 'docs/cli.md');
  const unknown = uses.flatMap(({ match: [whole, command, rest] }) => {
    const help = sections.filter((section) => new RegExp(`^\\W*(reticle )?${command}\\b`).test(section)).join('');
    const options = rest.split(' -- ')[0].match(/--[a-z-]+/g) ?? [];
    return help && options.every((option) => (help + sections[0]).includes(option)) ? [] : [whole];
  });
  expect(uses.length).toBeGreaterThan(20);
  expect(unknown).toEqual([]);
});

it('names only source files that exist', () => {
  const named = inManual(/`((?:schema|sdk|server|plugins|adapters|scripts|e2e|\.ci)\/[\w./-]*)`/g);
  expect(named.filter(({ match: [, path] }) => !existsSync(join(PACKAGE, path))).map(({ place }) => place)).toEqual([]);
});

it('labels each block with a kind that e2e/testing/manual.ts knows', () => {
  expect(BLOCKS.filter(({ label }) => !isChecked(label)).map(({ place, label }) => `${place} ${label}`)).toEqual([]);
});
