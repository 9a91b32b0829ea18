import { afterAll, beforeAll, expect, it } from 'vitest';
import { click, GeneratedApp, text, TRACES } from './testing/generated-app.ts';

const app = new GeneratedApp();
const HOME = 'src/components/Home.jsx';

beforeAll(async () => {
  await app.generate('npx create-webpack-app@2.1.0 init app --force --template react');
  await app.install();
  console.log(app.versionsOf('webpack', 'webpack-dev-server', '@babel/core', 'react'));
});
afterAll(() => app.remove());

it('goes from init to a yes with the right line', async () => {
  expect((await app.init()).verdict).toMatchObject({ verified: 'yes', source: app.placeOf(HOME, '<h1') });
});

it('proves a click, judges the new code after an edit, and is never yes while the build fails', async () => {
  const page =
    "import React from 'react';\nexport default () => <button onClick={(event) => event.target.after('Done')}>Go</button>;";
  app.write(HOME, page);
  const { url, call } = await app.start('npm run serve -- --no-open');
  await call('navigate', { url, timeout_ms: 60_000 });
  expect(await click(call, 'Go', text('Done'))).toMatchObject({ verified: 'yes' });

  for (const word of ['Second', 'Third', 'Fourth', 'Fifth']) {
    app.write(HOME, page.replace('Done', `${word} done`));
    expect(await click(call, 'Go', text(word))).toMatchObject({ verified: 'yes' });
  }

  app.write(HOME, `${page}\nconst const`);
  const verdict = await call('assert', { predicate: text('Done'), timeout_ms: 60_000 });
  expect(verdict.verified).not.toBe('yes');
  expect(JSON.stringify(verdict)).toContain(`${HOME}:3`);
  app.write(HOME, page.replace('Go<', 'Run<'));
  expect(await click(call, 'Run', text('Done'))).toMatchObject({ verified: 'yes' });
});

it('builds with no trace of Reticle, even when Babel is not told the mode', async () => {
  await app.stop();
  await app.run('npx webpack --mode=production');
  expect(app.contentsOf('dist')).toContain('Done');
  expect(TRACES.exec(app.contentsOf('dist'))?.[0]).toBeUndefined();
});
