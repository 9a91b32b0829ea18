import { EventEmitter } from 'node:events';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { HOT_EVENT } from '../../schema/constants.ts';
import { HotUpdates } from './hot-updates.ts';

/** A dev server that, as Vite 6 does, has a new client object for each message and never tells of a closed tab. */
function serve() {
  const watcher = Object.assign(new EventEmitter(), { options: {} });
  const hot = Object.assign(new EventEmitter(), { send() {} });
  const holds = { count: 0 };
  const hold = () => {
    holds.count++;
    return () => holds.count--;
  };
  const server = { watcher, environments: { client: { hot } }, config: { server: {} } };
  const updates = new HotUpdates(server, { hashOf: () => 'served', publicCodePathsOf: () => [] }, { hold }, '/app');
  const edit = () => {
    watcher.emit('change', '/app/main.js');
    updates.handled();
  };
  return { holds, edit, say: (event, page) => hot.emit(event, { page }, { send() {} }) };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

it('holds commands until each page has heard of an edit', () => {
  const { holds, edit, say } = serve();
  for (const page of [1, 1, 2]) say(HOT_EVENT.status, page);
  edit();
  expect(holds.count).toBe(2);
  say(HOT_EVENT.holding, 1);
  expect(holds.count).toBe(1);
  say(HOT_EVENT.holding, 2);
  expect(holds.count).toBe(0);
});

it('waits only once for a page that has gone', () => {
  const { holds, edit, say } = serve();
  say(HOT_EVENT.status, 1);
  edit();
  expect(holds.count).toBe(1);
  vi.runAllTimers();
  edit();
  expect(holds.count).toBe(0);
});
