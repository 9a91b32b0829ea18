// The manual's calls, claims, flows, replies and configs, against the example app.
import { transformSync } from '@babel/core';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { Value } from 'typebox/value';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { connectAgent } from '../testing/agent.ts';
import { blocksOf, inManual, PAGES, textOf } from '../testing/manual.ts';
import { EXAMPLE_APP } from '../testing/project.ts';
import { SIGN_IN, startRig, type Rig } from '../testing/rig.ts';

/** A tool's name and its arguments: in a line of text, in a block of such lines, or after `reticle call`. */
const WRITTEN_CALL = /(?:^|`)(?:reticle call )?(?:reticle_)?([a-z_]+) '?(\{.*?\})'?(?:`|$| +\/\/)/gm;

const calls = [
  ...blocksOf('call').map(({ label, text, ...where }) => ({
    ...where,
    tool: label.replace('json reticle_', ''),
    text,
  })),
  ...inManual(WRITTEN_CALL).map(({ match: [, tool, text], ...where }) => ({ ...where, tool, text })),
].sort((one, other) => one.line - other.line);

let rig: Rig;
beforeAll(async () => {
  rig = await startRig(EXAMPLE_APP, (project) => {
    project.env.RETICLE_SECRET_PASSWORD = 'correct-horse';
    project.write('notes.mjs', textOf('e2e/programs/notes.mjs'));
    project.write('.reticle.json', blocksOf('config').find(({ page }) => page === 'docs/terminal.md').text);
    project.commitAll();
  });
});
afterAll(() => rig?.stop());

/** An agent with a tab of its own on the opening stock. What it saves is undone afterwards. */
async function agentInApp({ isSignedIn = true } = {}) {
  await fetch(`${rig.origin}/api/reset`, { method: 'POST' });
  const { client, call } = await connectAgent(rig.project);
  onTestFinished(async () => {
    await client.close();
    rig.project.git('checkout', '.');
    rig.project.git('clean', '-f', '.reticle/flows');
  });
  const { sessionId } = await call('lease', { action: 'acquire', url: rig.origin });
  if (isSignedIn) await call('act_and_wait', { steps: SIGN_IN, until: { signal: 'signed-in' } });
  return { call, sessionId };
}

it.for(PAGES.filter((page) => calls.some((call) => call.page === page)))(
  'runs the calls of %s, in order',
  async (page) => {
    const agent = await agentInApp({ isSignedIn: page !== 'docs/agent-guide.md' });
    let { sessionId } = agent;
    const made = new Set();
    for (const { place, tool, text } of calls.filter((call) => call.page === page)) {
      const args = JSON.parse(text);
      if (made.has(tool + JSON.stringify(args))) continue;
      made.add(tool + JSON.stringify(args));
      const reply = await agent.call(tool, args.action === 'acquire' ? args : { ...args, sessionId });
      expect(reply, place).not.toHaveProperty('error');
      expect(reply, place).not.toMatchObject({ ok: false });
      if (/^(act_and_wait|assert)$/.test(tool)) expect(reply, place).toMatchObject({ verified: 'yes' });
      // The calls after a program's start are meant for that program.
      if (args.command) ({ sessionId } = reply);
    }
  },
);

it('finds a call on each line of a block of calls, and valid JSON in every other span', () => {
  for (const { page, line, text } of blocksOf('calls')) {
    const found = calls.filter((call) => call.page === page && call.line > line);
    expect(found.map((call) => call.line)).toEqual(
      expect.arrayContaining(text.split('\n').map((_, at) => line + at + 1)),
    );
  }
  for (const { place, match } of inManual(/`(\{ ?"[^`…]*)`/g)) expect(() => JSON.parse(match[1]), place).not.toThrow();
});

it('judges every claim and answers every query', async () => {
  const { call } = await agentInApp();
  for (const { place, text } of blocksOf('claim'))
    expect(await call('assert', { predicate: JSON.parse(text), timeout_ms: 0 }), place).toHaveProperty('verified');
  for (const { place, text } of blocksOf('query'))
    expect(await call('query', JSON.parse(text)), place).toHaveProperty('count');
});

it.for(blocksOf('flow'))('replays the flow at $place', async ({ text }) => {
  const { call } = await agentInApp({ isSignedIn: false });
  rig.project.write('.reticle/flows/example.json', text);
  const reply = await call('flow_replay', { flowName: 'example' });
  expect(reply.status, JSON.stringify(reply)).toBe('ok');
});

it("gives the README's verdict, word for word", async () => {
  const { call } = await agentInApp();
  const target = { role: 'button', name: 'Reorder', within: { text: 'Bubble wrap' } };
  const reply = await call('act_and_wait', { target, action: 'click', until: { text: 'Reordered Bubble wrap' } });
  const shown = JSON.parse(blocksOf('reply').find(({ page }) => page === 'README.md').text);
  // Ids go on from those of the earlier tests.
  expect(JSON.parse(JSON.stringify(reply).replace(/items\/\d+/, 'items/3'))).toMatchObject(shown);
});

it('runs every SQL example that stands in a line of text', async () => {
  const examples = inManual(/`(select [^`]+ from [^`]+)`/g);
  expect(examples.length).toBeGreaterThan(0);
  for (const { place, match } of examples)
    expect(await rig.call('sql', { sql: match[1] }), place).not.toHaveProperty('error');
});

describe.for(blocksOf('agentConfig'))('the server at $place', ({ text }) => {
  it('starts, and has tools whose replies have the shapes that the manual shows', async () => {
    const env = { ...rig.project.env, RETICLE_ADVERTISE_ALL_TOOLS: '1' };
    const client = new Client({ name: 'reader', version: '1' });
    await client.connect(
      new StdioClientTransport({ ...JSON.parse(text).mcpServers.reticle, cwd: rig.project.root, env }),
    );
    onTestFinished(() => client.close());
    const { tools } = await client.listTools();
    for (const { place, label, text: reply } of blocksOf('reply')) {
      const { outputSchema } = tools.find(({ name }) => label.endsWith(` ${name}`));
      // An example may leave fields out, and may invent none.
      const schema = { ...outputSchema, required: [], additionalProperties: false };
      expect(Value.Errors(schema, JSON.parse(reply)), place).toEqual([]);
    }
  });
});

it.for(blocksOf('babelConfig'))('stamps JSX with the Babel config at $place', ({ text }) => {
  const options = {
    cwd: rig.project.root,
    filename: 'a.jsx',
    envName: 'development',
    parserOpts: { plugins: ['jsx'] },
  };
  expect(transformSync('<p />', { ...options, ...JSON.parse(text) }).code).toContain('data-reticle-source');
});

it.for(blocksOf('scriptTag'))('serves the script of the tag at $place', async ({ text }) => {
  await rig.call('tools');
  const url = new URL(/src="(.*?)"/.exec(text)[1]);
  url.port = rig.project.env.RETICLE_PORT;
  expect((await fetch(url)).headers.get('content-type')).toContain('javascript');
});

it.for(blocksOf('config'))('accepts the .reticle.json at $place', async ({ text }) => {
  rig.project.write('.reticle.json', text);
  expect(await rig.call('tools')).not.toHaveProperty('error');
});

for (const { place, label } of blocksOf('notRun')) it.skip(`${place}: a block of ${label} cannot be run here`);
