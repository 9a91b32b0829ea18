import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { click, GeneratedApp, text, TRACES } from './testing/generated-app.ts';

const COUNTER = `import { useState } from 'react';
import { reticle } from 'reticle/sdk';
export default function Counter() {
  const [count, setCount] = useState(0);
  return <button onClick={() => (setCount(count + 1), reticle.signal('counted'))}>Count is {count}</button>;
}`;

const FILES = {
  'pages/legacy.tsx': COUNTER,
  'app/counter/page.tsx': `'use client';\n${COUNTER}`,
  'app/shop/actions.ts': `'use server';
    import { redirect } from 'next/navigation';
    export const save = async () => ({ ok: true });
    export const refuse = async () => ({ ok: false, reason: 'sold out' });
    export const leave = async () => redirect('/counter');`,
  'app/shop/buttons.tsx': `'use client';
    import { useState } from 'react';
    import { leave, refuse, save } from './actions';
    export function Buttons() {
      const [note, setNote] = useState('');
      return <>
        <button onClick={() => save().then(() => setNote('Saved'))}>Save</button>
        <button onClick={() => refuse().then(() => setNote('Bought'))}>Buy</button>
        <form action={leave}><button>Leave</button></form>
        <p>{note}</p>
      </>;
    }`,
  'app/till/actions.ts': `'use server';
    type Basket = { lines: string[] };
    export async function checkOut() {
      const basket = JSON.parse('{}') as Basket;
      return basket.lines.length;
    }`,
  'app/till/total/route.ts': `type Rates = { vat: { standard: number } };
    export async function POST(request: Request) {
      const rates = (await request.json()) as Rates;
      return Response.json({ total: rates.vat.standard });
    }`,
  'app/till/page.tsx': `'use client';
    import { checkOut } from './actions';
    export default function Till() {
      return <>
        <button onClick={() => fetch('/till/total', { method: 'POST', body: '{}' })}>Total</button>
        <button onClick={() => checkOut().catch(() => {})}>Check out</button>
      </>;
    }`,
  'app/shop/page.tsx': `import { Buttons } from './buttons';
    export default function Shop() {
      return <main><h1>Shop</h1><Buttons /></main>;
    }`,
};

const app = new GeneratedApp();

beforeAll(async () => {
  // The empty template, because the full one downloads fonts.
  await app.generate(
    'npx create-next-app@16.4.3 app --yes --ts --app --empty --no-eslint --no-tailwind --use-npm --skip-install --disable-git',
  );
  await app.install();
  console.log(app.versionsOf('next', 'react'));
});
afterAll(() => app.remove());

it('goes from init to a yes with the right line', async () => {
  expect((await app.init()).verdict).toMatchObject({ verified: 'yes', source: app.placeOf('app/page.tsx', '<main') });
});

describe.each(['--turbopack', '--webpack'])('next dev %s', (bundler) => {
  let call;
  let url;
  const visit = (path) => call('navigate', { url: url + path, timeout_ms: 90_000 });

  beforeAll(async () => {
    for (const [path, content] of Object.entries(FILES)) app.write(path, content);
    ({ call, url } = await app.start(`npm run dev -- ${bundler}`));
    // Compiled beforehand, since webpack reloads open tabs when it adds a page.
    for (const path of ['/counter', '/legacy', '/shop', '/till', '/till/total']) await (await fetch(url + path)).text();
  });

  it.each([
    ['/counter', 'app/counter/page.tsx'],
    ['/legacy', 'pages/legacy.tsx'],
  ])('proves a click at %s, names its line, and judges the new code after an edit', async (path, file) => {
    await visit(path);
    expect(await click(call, 'count is', { allOf: [text('count is 1'), { signal: 'counted' }] })).toMatchObject({
      verified: 'yes',
    });
    expect(JSON.stringify(await call('inspect', { target: { text: 'count is', role: 'button' } }))).toContain(
      `"${app.placeOf(file, '<button')}"`,
    );
    app.write(file, app.read(file).replace('counted', 'tallied'));
    expect(await click(call, 'count is', { signal: 'tallied' })).toMatchObject({ verified: 'yes' });
  });

  it('judges a server action by its body', async () => {
    await visit('/shop');
    expect(await click(call, 'Save', text('Saved'))).toMatchObject({ verified: 'yes' });
    const refused = await click(call, 'Buy', text('Bought'));
    expect(refused).toMatchObject({ verified: 'no' });
    expect(JSON.stringify(refused)).toContain('sold out');
    expect(await click(call, 'Leave', { route: { pathname: '/counter' } })).toMatchObject({ verified: 'yes' });
  });

  it.each([
    ['Total', 'app/till/total/route.ts', 'rates.vat'],
    ['Check out', 'app/till/actions.ts', 'basket.lines'],
  ])("names the server's own line when %s throws", async (button, file, code) => {
    await visit('/till');
    expect(await click(call, button)).toMatchObject({
      verified: 'no',
      failedAt: app.placeOf(file, code),
      backend: [expect.stringContaining('TypeError')],
    });
  });

  it('has hydrated every page with no warning', async () => {
    expect(JSON.stringify(await call('console', { since: 0 }))).not.toMatch(/hydrat/i);
  });

  it('names the line of a compile error', async () => {
    const file = 'app/counter/page.tsx';
    app.write(file, app.read(file).replace('const [', 'const const ['));
    const verdict = await call('assert', { predicate: text('count is'), timeout_ms: 60_000 });
    expect(verdict.verified).toMatch(/^(no|unknown)$/);
    expect(JSON.stringify(verdict)).toContain(`"${app.placeOf(file, 'const const')}"`);
    app.write(file, FILES[file]);
  });
});

it('type-checks and builds with no trace of Reticle', async () => {
  await app.stop();
  // The killed dev server may have left its generated types half written.
  rmSync(join(app.root, '.next'), { recursive: true });
  await app.run('npm run build');
  const built = app.contentsOf('.next/static') + app.contentsOf('.next/server');
  expect(built).toContain('Count is');
  expect(TRACES.exec(built)?.[0]).toBeUndefined();
});

it.each([
  ['NODE_ENV=development npm start', false],
  ['NODE_ENV=test npm run dev', true],
])('goes by the command and not by the environment: %s', async (command, hasSdk) => {
  const { url } = await app.start(command);
  const page = await (await fetch(url, { headers: { accept: 'text/html' } })).text();
  expect([page.includes('<main'), page.includes('@reticle/page.js')]).toEqual([true, hasSdk]);
});
