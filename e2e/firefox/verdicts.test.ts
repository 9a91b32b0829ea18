import { afterAll, beforeAll, expect, it } from 'vitest';
import { EXAMPLE_APP } from '../testing/project.ts';
import { SIGN_IN, startRig } from '../testing/rig.ts';
import { launchFirefox } from './launch.ts';

let rig, tab, signedIn;
const timeout_ms = 20_000;
const sourceLine = (place) => rig.project.read(place.split(':')[0]).split('\n')[place.split(':')[1] - 1];

beforeAll(async () => {
  rig = await startRig(EXAMPLE_APP, undefined, launchFirefox);
  tab = await rig.open();
  signedIn = await tab.call('act_and_wait', { steps: SIGN_IN, until: { signal: 'signed-in' }, timeout_ms });
});
afterAll(() => rig?.stop());

it('proves a login', async () => {
  expect(await tab.page.evaluate('navigator.userAgent')).toContain('Firefox/');
  expect(signedIn).toMatchObject({ verified: 'yes', grade: 'signal' });
});

it('proves a claim across a reload, in the same session', async () => {
  const until = { net: { urlContains: '/api/items', status: 200 } };
  expect(await tab.call('navigate', { reload: true, until, timeout_ms })).toMatchObject({
    verified: 'yes',
    sessionId: tab.sessionId,
  });
});

it('refutes the planted bug, with the request and the lines', async () => {
  const verdict = await tab.call('act_and_wait', {
    target: { role: 'button', name: 'Reorder', within: { role: 'listitem', text: 'Bubble wrap' } },
    action: 'click',
    until: { text: 'Reordered' },
    timeout_ms,
  });
  expect(verdict).toMatchObject({ verified: 'no', evidence: { method: 'POST', status: 500 } });
  expect(sourceLine(verdict.source)).toContain('Reorder</button>');
  expect(sourceLine(verdict.failedAt)).toMatch(/fetch\(|request\('POST'/);
});

it('follows a link into the next document', async () => {
  await tab.page.evaluate(() => document.body.insertAdjacentHTML('beforeend', '<a href="/?again">Again</a>'));
  const until = { net: { urlContains: '/api/items', status: 200 } };
  expect(
    await tab.call('act_and_wait', { target: { role: 'link', name: 'Again' }, action: 'click', until, timeout_ms }),
  ).toMatchObject({ verified: 'yes' });
});

it('does not take a request that a reload cuts short for a failure', async () => {
  await tab.page.route('**/slow', () => {});
  await tab.page.evaluate(() => {
    const button = Object.assign(document.createElement('button'), { textContent: 'Refresh' });
    button.onclick = () => {
      void fetch('/slow');
      const xhr = new XMLHttpRequest();
      xhr.open('GET', '/slow');
      xhr.send();
      location.reload();
    };
    document.body.append(button);
  });
  const verdict = await tab.call('act_and_wait', {
    target: { role: 'button', name: 'Refresh' },
    action: 'click',
    until: { net: { urlContains: '/api/items', status: 200 } },
    timeout_ms,
  });
  expect(verdict, JSON.stringify(verdict)).toMatchObject({ verified: 'yes' });
});

it.each([
  ['{"ok":true}', 'yes'],
  ['{"ok":false}', 'no'],
])('reads the answer %s to a write, though the page leaves as it comes', async (body, verified) => {
  const own = await rig.open();
  await own.page.route('**/write', (route) => route.fulfill({ body, contentType: 'application/json' }));
  await own.page.evaluate(() => {
    const button = Object.assign(document.createElement('button'), { textContent: 'Leave' });
    button.onclick = () => fetch('/write', { method: 'POST' }).then(() => location.assign('/?left'));
    document.body.append(button);
  });
  const verdict = await own.call('act_and_wait', {
    target: { role: 'button', name: 'Leave' },
    action: 'click',
    until: { route: 'left' },
    timeout_ms,
  });
  await own.close();
  expect(verdict, JSON.stringify(verdict)).toMatchObject({ verified });
});
