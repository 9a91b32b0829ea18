import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connectAgent } from '../testing/agent.ts';
import { PACKAGE, Project } from '../testing/project.ts';

const COMMANDS = ['node notes.mjs', 'sh unlock.sh', 'cp notes.mjs notes.bak'];
const PATIENT = { timeout_ms: 20_000 };

let project, client, call;

beforeAll(async () => {
  project = await Project.create(join(PACKAGE, 'e2e/programs'));
  project.env.RETICLE_SECRET_PASSWORD = 'open-sesame-42';
  project.write('.reticle.json', JSON.stringify({ commands: COMMANDS }));
  project.write('.gitignore', 'node_modules\nnotes.json\nnotes.bak\n');
  project.git('init');
  project.git('add', '.');
  project.git('commit', '-m', 'Start');
  ({ client, call } = await connectAgent(project));
});
afterAll(async () => {
  await client.close();
  await project.remove();
});

async function record(flowName, start, steps) {
  const { since } = await call('lease', { action: 'acquire', ...start, ...PATIENT });
  for (const [text, until] of steps)
    expect((await call('act_and_wait', { action: 'type', args: { text }, until, ...PATIENT })).verified).toBe('yes');
  const saved = await call('flow_save', { flowName, since });
  await call('lease', { action: 'release' });
  return saved;
}

test('a flow replays twice, is gated, and catches a regression behind the same screen', async () => {
  const written = { file: { path: 'notes.json', matches: { notes: ['milk'] } } };
  const saved = await record('add-note', { command: COMMANDS[0] }, [
    ['add milk\n', { allOf: [{ text: 'Saved note 1' }, written] }],
    ['quit 0\n', { exit: 0 }],
  ]);
  expect(saved).toMatchObject({ assertions: { grade: 'asserted' } });
  expect((await project.cli('gate')).code).toBe(1);
  expect(await call('flow_replay', { flowName: 'add-note' })).toMatchObject({ status: 'ok' });
  expect(await project.cli('verify')).toMatchObject({ code: 0 });
  expect(await project.cli('gate')).toMatchObject({ code: 0 });

  const source = project.read('notes.mjs');
  project.write(
    'notes.mjs',
    source
      .replace(/writeFileSync\(.*/, 'process.exit(0);')
      .replace('notes.push(text);', "console.log('Saved note 1');"),
  );
  expect((await project.cli('gate')).code).toBe(1);
  expect((await call('flow_replay', { flowName: 'add-note' })).status).not.toBe('ok');
  expect((await project.cli('gate')).code).toBe(1);
  project.write('notes.mjs', source);
});

test('a program that asks nothing is a flow too', async () => {
  const until = { allOf: [{ exit: 0 }, { file: 'notes.bak' }] };
  expect(await record('back-up', { command: COMMANDS[2], until }, [])).toMatchObject({
    assertions: { grade: 'asserted' },
  });
  expect(await call('flow_replay', { flowName: 'back-up' })).toMatchObject({ status: 'ok' });
});

test('a typed secret stays out of the flow, and comes from the environment', async () => {
  await record('unlock', { command: COMMANDS[1] }, [
    ['open-sesame-42\n', { allOf: [{ text: 'Unlocked' }, { exit: 0 }] }],
  ]);
  expect(project.read('.reticle/flows/unlock.json')).not.toContain('sesame');
  expect(await call('flow_replay', { flowName: 'unlock' })).toMatchObject({ status: 'ok' });
});

test('a replay does not start a command that the config does not list', async () => {
  project.write('.reticle.json', '{}');
  expect(JSON.stringify(await call('flow_replay', { flowName: 'add-note' }))).toContain('not listed');
});
