// What holds in every shell.
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PNG } from 'pngjs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { eventually } from '../../testing/rig.ts';
import { addTodo, click, follow, type App, type DesktopRig } from './desktop-rig.ts';

export const shows = (contains: string) => ({ kind: 'text', contains });

export const diagnose = (app: App, name: string, until?: object) =>
  app.call('act_and_wait', { steps: [follow('Diagnostics'), click(name)], until });

/** `channel` gives the URL under which the shell's backend is asked to load, add, remove or archive. */
export function commonCases(current: () => { rig: DesktopRig; app: App }, channel: (verb: string) => string): void {
  const call: App['call'] = (tool, args) => current().app.call(tool, args);
  const onTodos = (steps: object[], until: object) =>
    call('act_and_wait', { steps: [follow('Todos'), ...steps], until });

  test('lists the window as a desktop session, with the call that it made while loading', async () => {
    expect((await call('assert', { predicate: shows('Pay the rent') })).verified).toBe('yes');
    expect((await current().rig.call('sessions')).sessions).toMatchObject([{ kind: 'desktop', title: 'Todos' }]);
    expect((await call('network')).calls).toMatchObject([{ method: 'ipc', url: channel('load'), status: 200 }]);
  });

  test('reads elements with their source, and the store', async () => {
    const target = { role: 'button', name: 'Add' };
    expect((await call('inspect', { target })).source).toBe('src/Todos.jsx:12');
    expect((await call('state', { path: 'todos.1.title' })).value).toBe('Pay the rent');
    expect((await call('snapshot')).tree).toContain('textbox "Title"');
  });

  test('catches the planted false green, which the screen hides', async () => {
    const verdict = await call('act_and_wait', { ...click('Archive', 'Water'), until: shows('Archived Water') });
    expect(verdict).toMatchObject({
      verified: 'no',
      evidence: { url: channel('archive'), status: 500, error: expect.stringContaining('the archive is read-only') },
      source: 'src/Todos.jsx:18',
    });
    expect(verdict.coverage).toBeUndefined();
    expect((await call('query', { text: 'Archived Water the plants' })).count).toBe(1);
    const named = { kind: 'net', urlContains: channel('archive'), status: 500 };
    expect((await call('assert', { predicate: named })).verified).toBe('yes');
  });

  test('follows the cause through two calls to a signal, the store and the screen', async () => {
    const verdict = await onTodos(addTodo('Milk'), {
      allOf: [
        { kind: 'net', urlContains: channel('add'), status: 200, count: 1, requestMatches: { title: 'Milk' } },
        { kind: 'net', urlContains: channel('load'), bodyContains: 'Milk' },
        { kind: 'signal', name: 'todo:added', dataMatches: { title: 'Milk' } },
        { kind: 'state', path: 'status', equals: 'Added Milk' },
        { kind: 'console', level: 'error', absent: true },
      ],
    });
    expect(verdict).toMatchObject({ verified: 'yes', grade: 'signal' });
  });

  test('hands the app the error of a failed call', async () => {
    const failed = { kind: 'net', urlContains: channel('add'), ok: false };
    const logged = { kind: 'console', level: 'error', contains: 'a todo needs a title' };
    expect((await onTodos(addTodo(''), { allOf: [failed, logged] })).verified).toBe('yes');
  });

  test('follows a hash route, and keeps the session across a reload', async () => {
    const until = { kind: 'route', pathname: '/diagnostics' };
    expect((await call('act_and_wait', { ...follow('Diagnostics'), until })).verified).toBe('yes');
    const reloaded = await call('navigate', { reload: true, until: { kind: 'net', urlContains: channel('load') } });
    expect(reloaded).toMatchObject({ verified: 'yes', url: expect.stringContaining('#/diagnostics') });
  });

  test.each([
    ['Echo bytes', shows('256 bytes intact')],
    ['Echo megabytes', shows('8000000 bytes intact')],
    ['Wait for a frame', shows('Frame drawn, page visible')],
    ['Store the theme', { kind: 'storage', key: 'theme', equals: 'dark' }],
    ['Echo bytes', { kind: 'animation', name: 'appear', completed: true }],
  ])('proves, with no window on screen: %s, %o', async (name, until) => {
    const steps = [follow('Diagnostics'), click(name)];
    expect(await call('act_and_wait', { steps, until, timeout_ms: 30_000 })).toMatchObject({ verified: 'yes' });
  });

  test('keeps a huge argument out of the log', async () => {
    const { calls } = await call('network', { urlContains: 'ipc://echo', since: 0, bodies: true });
    expect(calls).toContainEqual(
      expect.objectContaining({ requestBody: expect.stringMatching(/^"?\[Uint8Array of 8000000 bytes]"?$/) }),
    );
  });

  test('answers a call from a mock, without the backend, and says so', async () => {
    const mock = (fields: object) => call('network_mock', { mocks: [{ urlContains: channel('add'), ...fields }] });
    onTestFinished(() => call('network_mock', { clear: true }));
    await mock({ status: 500, body: 'the disk is full' });
    const refused = await onTodos(addTodo('Ghost'), shows('Added Ghost'));
    expect(refused).toMatchObject({ verified: 'no', mocked: true, evidence: { status: 500 } });
    expect(refused.evidence.error).toContain('the disk is full');

    await mock({ status: 200 });
    const unsaved = { kind: 'state', path: 'todos.length', equals: 3 };
    const accepted = await onTodos(addTodo('Ghost'), { allOf: [shows('Added Ghost'), unsaved] });
    expect(accepted).toMatchObject({ verified: 'yes', mocked: true });

    await mock({ delayMs: 60_000 });
    const steps = addTodo('Late');
    const held = await call('act_and_wait', { steps, until: shows('Added Late'), timeout_ms: 300 });
    expect(held).toMatchObject({ verified: 'unknown', evidence: { url: channel('add'), pending: true } });
    await call('navigate', { reload: true });
  });

  test('saves a flow, replays it in the window, and fails it when a call fails', async () => {
    const { since } = await onTodos(addTodo('Bread'), { kind: 'net', urlContains: channel('add'), status: 200 });
    await call('act_and_wait', { ...click('Remove', 'Bread'), until: shows('Removed Bread') });
    await call('flow_save', { flowName: 'errand', since });
    expect(await call('flow_replay', { flowName: 'errand' })).toMatchObject({ status: 'ok' });

    const path = join(current().rig.project.root, '.reticle/flows/errand.json');
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll('"Remove"', '"Archive"').replace('Removed', 'Archived'));
    // The agent's mock would hide the failure.
    await call('network_mock', { mocks: [{ urlContains: channel('archive') }] });
    const broken = await call('flow_replay', { flowName: 'errand' });
    await call('network_mock', { clear: true });
    expect(broken.status).not.toBe('ok');
    expect(JSON.stringify(broken)).toContain('the archive is read-only');
  });

  test('pictures the hidden window, and sees a change in it', async () => {
    await call('navigate', { url: '#/' });
    const { path } = await call('screenshot', { name: 'todos' });
    const picture = PNG.sync.read(readFileSync(resolve(current().rig.project.root, path)));
    expect(picture.height).toBeLessThan(1200);
    expect([...picture.data.subarray(0, 3)]).toEqual([0xf6, 0xf4, 0xef]);
    expect((await call('visual_diff', { baseline: 'todos' })).matched).toBe(true);
    await call('act_and_wait', follow('Diagnostics'));
    expect((await call('visual_diff', { baseline: 'todos' })).matched).toBe(false);
    expect((await call('network', { urlContains: 'capture', since: 0 })).calls ?? []).toEqual([]);
  });

  test('tells what a semantic baseline has lost', async () => {
    await call('navigate', { url: '#/' });
    await call('baseline', { action: 'save', name: 'todos' });
    await call('act_and_wait', click('Remove', 'Milk'));
    expect(JSON.stringify((await call('baseline', { action: 'diff', name: 'todos' })).removed)).toContain('Milk');
  });

  test('finds the failing call in a crawl', async () => {
    const { anomalies } = await call('crawl', { scope: 'li:first-child', confirmDangerous: true, maxSteps: 1 });
    expect(anomalies).toMatchObject([{ kind: 'failed-request', source: 'src/Todos.jsx:18' }]);
  });

  test('types into a field, and submits once on Enter', async () => {
    const target = { label: 'Title' };
    const steps = [
      { action: 'type', target, args: { text: 'Eggs' } },
      { action: 'press', target, args: { key: 'Enter' } },
    ];
    const once = { kind: 'net', urlContains: channel('add'), count: 1, requestMatches: { title: 'Eggs' } };
    expect(await onTodos(steps, once)).toMatchObject({ verified: 'yes' });
    await call('act_and_wait', click('Remove', 'Eggs'));
  });

  test('has nothing to open', async () => {
    expect(await current().rig.project.cli('open')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('nothing to open'),
    });
  });

  describe('in a window of its own', () => {
    test.each(['Close the window', 'Crash'])('says that the window is gone after "%s"', async (name) => {
      const app = await current().rig.open();
      const verdict = await diagnose(app, name, { kind: 'console', level: 'error', absent: true });
      expect(verdict).toMatchObject({ verified: 'unknown', because: expect.stringMatching(/closed, crashed/) });
      await app.quit();
    });

    test('says in the terminal that it has no daemon, and joins one that starts later on another port', async () => {
      const { rig } = current();
      await rig.project.cli('stop');
      const app = rig.launch();
      await eventually(() => app.output().includes('Reticle is waiting for its daemon'));
      await rig.moveDaemon();
      await eventually(async () => (await rig.call('sessions')).sessions?.length === 2);
      expect((await onTodos(addTodo('Tea'), shows('Added Tea'))).verified).toBe('yes');
      await app.quit();
    });
  });
}
