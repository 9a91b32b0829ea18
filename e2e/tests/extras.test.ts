// The part of the SDK that a page loads on demand.
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { startRig, type Rig, type Tab } from '../testing/rig.ts';

const POLICY = "default-src 'self'; script-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'";
const FIELD = { label: 'Note' };
const PRESS = { target: FIELD, action: 'press', args: { key: 'Enter' }, until: { text: 'Entered' } };

let rig: Rig;
let tab: Tab;

beforeAll(async () => {
  rig = await startRig(undefined, (project) => {
    project.write(
      'strict.html',
      `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}">
       <label>Note <input id="note"></label> <button id="save">Save</button>
       <select id="size" size="2"><option>Small<option>Large</select> <script type="module" src="/strict.js"></script>`,
    );
    project.write(
      'strict.js',
      `save.onclick = () => document.body.append('Saved ' + note.value);
       size.onchange = () => document.body.append('Chose ' + size.value);
       note.onkeydown = () => document.body.append('Entered');`,
    );
  });
});
afterEach(() => tab.close());
afterAll(() => rig.stop());

const sdkFiles = () =>
  tab.page.evaluate(() =>
    performance.getEntriesByType('resource').flatMap(({ name }) => /@reticle\/(.*)/.exec(name)?.[1] ?? []),
  );

test('a snapshot, a query, a fill and a click need one script, and a key loads the extras', async () => {
  tab = await rig.open('/strict.html');
  expect((await tab.call('snapshot')).tree).toContain('Save');
  expect((await tab.call('query', FIELD)).count).toBe(1);
  const steps = [
    { target: FIELD, action: 'fill', args: { value: 'Tea' } },
    { target: { name: 'Save' }, action: 'click' },
  ];
  expect(await tab.call('act_and_wait', { steps, until: { text: 'Saved Tea' } })).toMatchObject({ verified: 'yes' });
  expect(await sdkFiles()).toEqual(['page.js']);

  expect(await tab.call('act_and_wait', PRESS)).toMatchObject({ verified: 'yes' });
  expect(await sdkFiles()).toEqual(['page.js', 'extras.js']);
});

test('a click on an option loads the code that picks it', async () => {
  tab = await rig.open('/strict.html');
  const pick = { target: { role: 'option', name: 'Large' }, action: 'click', until: { text: 'Chose Large' } };
  expect(await tab.call('act_and_wait', pick)).toMatchObject({ verified: 'yes' });
});

test('an action whose code cannot load is refused untouched, and works once it can', async () => {
  tab = await rig.open('/strict.html');
  await tab.page.route('**/extras.js', (route) => route.abort(), { times: 1 });
  expect(JSON.stringify(await tab.call('act_and_wait', PRESS))).toContain("could not load the SDK's extras.js");
  expect(await tab.page.evaluate(() => document.activeElement?.localName)).toBe('body');
  expect(await tab.call('act_and_wait', PRESS)).toMatchObject({ verified: 'yes' });
});
