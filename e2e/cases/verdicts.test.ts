// Runs every case twice: the healthy app must get `yes`, and its broken twin must not.
import { basename, join } from 'node:path';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { click, SAVED, type Case, type Cases } from './src/case.ts';
import { PACKAGE } from '../testing/project.ts';
import { startRig, type Rig } from '../testing/rig.ts';

const groups = import.meta.glob<Cases>('./src/groups/*', { import: 'cases', eager: true });

let rig: Rig;
beforeAll(async () => {
  rig = await startRig(join(PACKAGE, 'e2e/cases'));
});
afterAll(() => rig.stop());

async function verdictOf(group: string, name: string, { ask = SAVED }: Case, flags: Record<string, string> = {}) {
  const tab = await rig.open(`/?${new URLSearchParams({ group, case: name, ...flags }).toString()}`);
  try {
    await tab.page.waitForFunction('"ready" in document.documentElement.dataset', null, {
      polling: 50,
      timeout: 90_000,
    });
    return await (typeof ask === 'function' ? ask(tab, 'broken' in flags) : click(tab, ask));
  } finally {
    await tab.close();
  }
}

for (const [path, cases] of Object.entries(groups)) {
  const group = basename(path);
  describe.concurrent(group, () => {
    for (const [name, twins] of Object.entries(cases)) {
      test(`${name}: healthy`, async ({ expect, annotate }) => {
        let verdict = await verdictOf(group, name, twins);
        // A starved machine may hide evidence, which is rightly unknown. A `no` gets no second try.
        if (verdict.verified === 'unknown') {
          await annotate(`Tried again after ${JSON.stringify(verdict)}`, 'warning');
          verdict = await verdictOf(group, name, twins);
        }
        expect(verdict.verified, JSON.stringify(verdict)).toBe('yes');
      });

      test(`${name}: broken`, async ({ expect }) => {
        const allowed = (twins.broken ?? 'no').split(' or ');
        let verdict = await verdictOf(group, name, twins, { broken: '', hurry: '' });
        // A busy machine may leave work pending, which is rightly unknown. A `yes` gets no second try.
        if (verdict.verified === 'unknown' && !allowed.includes('unknown'))
          verdict = await verdictOf(group, name, twins, { broken: '' });
        const patterned = (part: unknown): unknown => {
          if (part instanceof RegExp) return expect.stringMatching(part);
          if (typeof part !== 'object' || part === null || Array.isArray(part)) return part;
          return Object.fromEntries(Object.entries(part).map(([key, value]) => [key, patterned(value)]));
        };
        expect(allowed, JSON.stringify(verdict)).toContain(verdict.verified);
        expect(verdict, JSON.stringify(verdict)).toMatchObject(patterned(twins.explains ?? {}) as object);
      });
    }
  });
}
