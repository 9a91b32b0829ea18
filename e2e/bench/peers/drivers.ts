import assert from 'node:assert/strict';
import type { McpServer } from './launch.ts';

/** The fewest calls in which each tool does a step. `page` is the text of the last look. */
export interface Driver {
  open(url: string): Promise<unknown>;
  look(): Promise<string>;
  fill(page: string, values: Record<string, string>): Promise<unknown>;
  /** Fills these fields, if any, clicks, and makes sure that the POST succeeded with no console error. */
  submit(page: string, values: Record<string, string>, button: string, path: string, checks: boolean): Promise<void>;
  /** As `submit`, for a button that has not been looked at yet. */
  findAndClick(button: string, path: string): Promise<void>;
}

function refIn(page: string, role: string, name: string): string {
  const line = page
    .replaceAll('\\"', '"')
    .split(/\n|\\n/)
    .find((candidate) => candidate.includes(`${role} "${name}"`));
  const ref = /(?:ref|uid)=(\w+)/.exec(line ?? '')?.[1];
  assert(ref, `No ${role} "${name}" in ${page}`);
  return ref;
}

export function reticle({ call }: McpServer): Driver {
  const fills = (page: string, values: object) =>
    Object.entries(values).map(([name, value]) => ({
      ref: refIn(page, 'textbox', name),
      action: 'fill',
      args: { value },
    }));
  async function prove(acts: object, path: string): Promise<void> {
    const until = { allOf: [{ net: { urlContains: path, ok: true } }, { console: { level: 'error', absent: true } }] };
    assert.match(await call('reticle_act_and_wait', { ...acts, until }), /"verified":"yes"/);
  }
  return {
    open: (url) => call('reticle_navigate', { url }),
    look: () => call('reticle_look'),
    fill: (page, values) => call('reticle_act_and_wait', { steps: fills(page, values) }),
    submit(page, values, button, path) {
      const click = { ref: refIn(page, 'button', button), action: 'click' };
      const steps = fills(page, values);
      return prove(steps.length > 0 ? { steps: [...steps, click] } : click, path);
    },
    findAndClick: (name, path) => prove({ target: { role: 'button', name }, action: 'click' }, path),
  };
}

export function playwright({ call }: McpServer): Driver {
  const fill: Driver['fill'] = (page, values) =>
    call('browser_fill_form', {
      fields: Object.entries(values).map(([name, value]) => ({
        target: refIn(page, 'textbox', name),
        name,
        type: 'textbox',
        value,
      })),
    });
  async function check(path: string): Promise<void> {
    assert.match(await call('browser_network_requests', { static: false, filter: path }), /POST.*20\d/);
    await call('browser_console_messages', { level: 'error' });
  }
  return {
    open: (url) => call('browser_navigate', { url }),
    look: () => call('browser_snapshot'),
    fill,
    async submit(page, values, button, path, checks) {
      if (Object.keys(values).length > 0) await fill(page, values);
      await call('browser_click', { target: refIn(page, 'button', button) });
      if (checks) await check(path);
    },
    async findAndClick(button, path) {
      await call('browser_click', { target: `button:text-is("${button}")` });
      await check(path);
    },
  };
}

export function devtools({ call }: McpServer): Driver {
  const pageId = 1;
  const look = () => call('take_snapshot', { pageId });
  const fill: Driver['fill'] = (page, values) =>
    call('fill_form', {
      pageId,
      elements: Object.entries(values).map(([name, value]) => ({ uid: refIn(page, 'textbox', name), value })),
    });
  const submit: Driver['submit'] = async (page, values, button, path, checks) => {
    if (Object.keys(values).length > 0) await fill(page, values);
    await call('click', { pageId, uid: refIn(page, 'button', button) });
    if (!checks) return;
    const requests = await call('list_network_requests', { pageId, resourceTypes: ['fetch'] });
    assert.match(requests, new RegExp(`POST.*${path}.*20\\d`));
    await call('list_console_messages', { pageId, types: ['error'] });
  };
  return {
    open: (url) => call('navigate_page', { pageId, url }),
    look,
    fill,
    submit,
    // It clicks only by an id from a snapshot.
    findAndClick: async (button, path) => submit(await look(), {}, button, path, true),
  };
}

export async function lookFor(driver: Driver, text: string): Promise<string> {
  for (let looks = 0; looks < 50; looks++) {
    const page = await driver.look();
    if (page.includes(text)) return page;
  }
  throw new Error(`The page never showed "${text}".`);
}
