// What each released format wrote must open whole. Add a folder for a new format, and never change an old one.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { EXAMPLE_APP, PACKAGE } from '../testing/project.ts';
import { SIGN_IN, startRig, type Rig } from '../testing/rig.ts';

const FORMAT_1 = join(PACKAGE, 'e2e/fixtures/format-1');

let rig: Rig;
beforeAll(async () => {
  rig = await startRig(EXAMPLE_APP, ({ root, env }) => {
    env.RETICLE_SECRET_PASSWORD = 'correct-horse';
    cpSync(FORMAT_1, join(root, '.reticle'), { recursive: true });
    cpSync(join(FORMAT_1, 'log.db'), join(root, '.reticle/reticle.db'));
  });
});
afterAll(() => rig?.stop());

it('opens the log with every row, as a project log and as an export', async () => {
  const counts = { requests: 17, signals: 5, actions: 17, verdicts: 9, runs: 3, run_files: 33 };
  const sql = `select ${Object.keys(counts)
    .map((view) => `(select count(*) from ${view}) as ${view}`)
    .join()}`;
  const reply = await rig.call('sql', { sql });
  expect(reply.rows).toEqual([counts]);
  expect(reply).not.toHaveProperty('notice');
  expect(await rig.project.json('query', sql, '--db', '.reticle/log.db')).toEqual([counts]);
  expect(await rig.project.json('audit')).toMatchObject({
    verdicts: 9,
    differing: [],
    differingProjections: [],
  });
});

it('compares the baseline and replays the flows', async () => {
  const tab = await rig.open();
  await tab.call('act_and_wait', {
    steps: [...SIGN_IN, { target: { role: 'button', name: 'Remove', nth: 0 }, action: 'click' }],
  });
  expect(JSON.stringify((await tab.call('baseline', { action: 'diff', name: 'stock' })).removed)).toContain(
    'Packing tape',
  );
  await tab.close();
  expect(await rig.project.cli('verify', rig.origin)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('3 of 3 flows passed'),
  });
});
