// Input in Tauri's engine on Linux, through the browser that comes with WebKitGTK.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, onTestFinished, test } from 'vitest';
import { connectAgent } from '../testing/agent.ts';
import { PACKAGE, Project } from '../testing/project.ts';
import { eventually } from '../testing/rig.ts';
import { startDisplay } from './testing/shells.ts';

const [browser] = globSync(['lib/*/webkit2gtk-4.1/MiniBrowser', 'libexec/webkit2gtk-4.1/MiniBrowser'], {
  cwd: '/usr',
  absolute: true,
});

test.runIf(browser)('fill keeps the lines of a text in a rich editor', { timeout: 120_000 }, async () => {
  const project = await Project.create(join(PACKAGE, 'e2e/cases'));
  const [{ client, call }, origin, display] = await Promise.all([
    connectAgent(project),
    project.serve(),
    startDisplay(),
  ]);
  const query = new URLSearchParams({ group: 'widgets.tsx', case: 'Tiptap: a debounced save' });
  const env = { ...project.env, ...display.env, WEBKIT_DISABLE_COMPOSITING_MODE: '1' };
  const window = spawn(browser, [`${origin}/?${query.toString()}`], { env, stdio: 'ignore' });
  onTestFinished(async () => {
    window.kill();
    display.stop();
    await client.close();
    await project.remove();
  });

  const target = { role: 'textbox' };
  await eventually(async () => (await call('query', target)).count, 90_000);
  const verdict = await call('act_and_wait', {
    target,
    action: 'fill',
    args: { value: 'Tea\nMilk' },
    // Tiptap puts a blank line between paragraphs.
    until: { net: { requestMatches: { text: 'Tea\n\nMilk' } } },
    timeout_ms: 20_000,
  });
  expect(verdict, JSON.stringify(verdict)).toMatchObject({ verified: 'yes' });
});
