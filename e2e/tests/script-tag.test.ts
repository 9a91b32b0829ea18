import { createServer } from 'node:http';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { connectAgent } from '../testing/agent.ts';
import { freePort, Project } from '../testing/project.ts';
import { eventually, launchBrowser } from '../testing/rig.ts';

const saying = (text) => `document.querySelector('button').onclick = () => document.body.append('${text}');`;
const SAVE = { target: { role: 'button' }, action: 'click', until: { text: 'Saved' }, timeout_ms: 20_000 };

let project, server, browser, agent;

beforeAll(async () => {
  project = await Project.create();
  const origin = `http://127.0.0.1:${await freePort()}`;
  const tag = `<script src="http://localhost:${project.env.RETICLE_PORT}/sdk.js"></script>`;
  project.write('.reticle.json', JSON.stringify({ origins: [origin] }));
  project.write('public/index.html', `<!doctype html>${tag}<button>Save</button><script src="/app.js"></script>`);
  project.write('public/app.js', saying('Saved'));
  project.write('reports/.gitignore', '*.html');
  project.commitAll();
  // With no charset, the page is read as Windows-1252.
  server = createServer(({ url }, response) => {
    const [type, file] = url === '/app.js' ? ['text/javascript', 'app.js'] : ['text/html', 'index.html'];
    response.setHeader('content-type', type).end(project.read(`public/${file}`));
  }).listen(new URL(origin).port, '127.0.0.1');
  [agent, browser] = await Promise.all([connectAgent(project), launchBrowser()]);
  await agent.call('sessions');
  await (await browser.newPage()).goto(origin);
  await eventually(async () => (await agent.call('sessions')).sessions?.length);
});

afterAll(async () => {
  await Promise.all([browser.close(), agent.client.close()]);
  server.close();
  await project.remove();
});

it('takes neither notes, tests nor what git ignores for an edit', async () => {
  for (const path of ['notes.md', 'public/app.test.js', 'reports/today.html']) project.write(path, 'a');
  expect(await agent.call('act_and_wait', SAVE)).toMatchObject({ verified: 'yes' });
});

it('gives no verdict on code that has been edited, until the page is reloaded', async () => {
  project.write('public/app.js', saying('Lost'));
  const refusal = { error: expect.stringContaining('reload'), details: { edited: ['public/app.js'] } };
  expect(await agent.call('act_and_wait', SAVE)).toMatchObject(refusal);
  expect(await agent.call('assert', { predicate: { text: 'Saved' } })).toMatchObject(refusal);
  await agent.call('navigate', { reload: true });
  expect(await agent.call('act_and_wait', SAVE)).toMatchObject({ verified: 'no' });
});
