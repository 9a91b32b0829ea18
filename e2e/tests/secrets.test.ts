// Every secret here holds the word "Canary", which no encoding but base64 alters.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { PACKAGE } from '../testing/project.ts';
import { startRig, type Rig, type Tab } from '../testing/rig.ts';

const PASSWORD = 'Canary "ünï"&co/+1';
const LEAK = /Canary|Q2FuYXJ5|NhbmFye|DYW5hcn/;
const READS: [tool: string, args?: object][] = [
  ['sessions'],
  ['snapshot'],
  ['query', { role: 'link', attrs: ['href'] }],
  ['query', { role: 'textbox' }],
  ['query', { text: 'Four' }],
  ['inspect', { target: { role: 'link', nth: 0 } }],
  ['explore'],
  ['state'],
  ['state', { path: 'missing' }],
  ['storage'],
  ['storage', { key: 'missing' }],
  ['observe', { since: 0 }],
  ['network', { since: 0, bodies: true }],
  ['console', { since: 0 }],
  ['context'],
  ['baseline', { action: 'save', name: 'page' }],
  ['assert', { predicate: { state: { path: 'last', equals: 'other' } }, timeout_ms: 0 }],
  ['assert', { predicate: { storage: { key: 'remembered', equals: PASSWORD } }, timeout_ms: 0 }],
  ['act', { target: { role: 'link' }, action: 'click' }],
];

let rig: Rig;
let tab: Tab;
beforeAll(async () => {
  rig = await startRig(join(PACKAGE, 'e2e/fixtures/careless'));
  tab = await rig.open();
});
afterAll(() => rig?.stop());

const click = (name, rest = {}) => ({ target: { role: 'button', name }, action: 'click', ...rest });

/** What a secret shows of itself in the given reply, in every read, and in every file that Reticle has written. */
async function leaks(reply) {
  const places = { reply: JSON.stringify(reply) };
  for (const [index, [tool, args]] of READS.entries())
    places[`${index} ${tool}`] = JSON.stringify(await tab.call(tool, args));
  await rig.project.cli('export', '.reticle/export.db');
  for (const entry of readdirSync(join(rig.project.root, '.reticle'), { recursive: true, withFileTypes: true }))
    if (entry.isFile()) places[entry.name] = readFileSync(join(entry.parentPath, entry.name), 'latin1');

  const files = ['reticle.db', 'reticle.db-wal', 'export.db', 'daemon.log', 'typed-secrets', 'sign-in.json'];
  expect(Object.keys(places)).toEqual(expect.arrayContaining(files));
  return Object.entries(places).flatMap(([place, text]) => {
    const at = text.search(LEAK);
    return at < 0 ? [] : [`${place}: ${text.slice(Math.max(at - 80, 0), at + 40)}`];
  });
}

it('hides what is typed and what the server issues, wherever the app puts it', async () => {
  const reply = await tab.call('act_and_wait', {
    steps: [
      { target: { label: 'Password' }, action: 'fill', args: { value: PASSWORD } },
      { target: { placeholder: 'API key' }, action: 'fill', args: { value: 'Canary-of-the-api' } },
      click('Sign in'),
    ],
    until: { allOf: [{ signal: 'done' }, { storage: { key: 'remembered', equals: PASSWORD } }] },
  });
  expect(reply.verified).toBe('yes');
  expect((await tab.call('flow_save', { flowName: 'sign-in', since: 0 })).secrets).toEqual([
    'RETICLE_SECRET_PASSWORD',
    'RETICLE_SECRET_API_KEY',
  ]);
  expect(await leaks(reply)).toEqual([]);
});

it('hides the answer to a prompt for a secret', async () => {
  const unlock = click('Unlock', { args: { dialog: 'Canary at the prompt' }, until: { signal: 'done' } });
  const reply = await tab.call('act_and_wait', unlock);
  expect(reply.verified).toBe('yes');
  expect(await leaks(reply)).toEqual([]);
});

it('hides a secret in the path of a request that is still pending, and at the cut of a long text', async () => {
  const reply = await tab.call('act_and_wait', click('Stall', { until: { signal: 'done' }, timeout_ms: 200 }));
  expect(reply.verified).toBe('unknown');
  expect(await leaks(reply)).toEqual([]);
});

it('hides a character that is pressed in a password field, and no other key', async () => {
  for (const key of ['7', 'End'])
    await tab.call('act', { target: { label: 'Password' }, action: 'press', args: { key } });
  expect(await rig.project.json('query', "select args ->> 'key' as key from actions where action = 'press'")).toEqual([
    { key: expect.stringMatching(/^\[REDACTED/) },
    { key: 'End' },
  ]);
});

it('still hides a typed secret after the page has reloaded and the daemon has restarted', async () => {
  // An issued token is known only to the daemon that saw it under its name.
  await tab.page.evaluate(() => {
    const remembered = localStorage.getItem('remembered');
    for (const area of [localStorage, sessionStorage]) area.clear();
    localStorage.setItem('remembered', remembered);
  });
  await tab.call('navigate', { reload: true });
  await rig.project.cli('stop');
  const reply = await tab.call('act_and_wait', click('Resume', { until: { signal: 'used' } }));
  expect(reply).toMatchObject({ verified: 'no', evidence: { error: expect.stringContaining('Expired: [REDACTED:') } });
  expect(await leaks(reply)).toEqual([]);
});
