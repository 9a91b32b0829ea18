// What the Vite plugin costs an app of 1,000 components, beside the same app without it.
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import type { Browser } from 'playwright-core';
import { Project } from '../testing/project.ts';
import { launchBrowser } from '../testing/rig.ts';
import { medianPair, pairsOf, timed, type Benchmark, type Pair } from './measure.ts';

const COMPONENTS = 1000;
const COLD_RUNS = 9;
const HOT_RUNS = 31;

const component = (index: number, title = `Card ${index}`) => `import { useState } from 'react';

export function Card${index}({ owner }: { owner: string }) {
  const [open, setOpen] = useState(false);
  return (
    <section className="card">
      <h2 id="title-${index}">${title}</h2>
      <button onClick={() => setOpen(!open)}>{open ? 'Less' : 'More'}</button>
      {open && <p>Kept by <b>{owner}</b></p>}
    </section>
  );
}
`;

async function createApp(plugins: string): Promise<Project> {
  const project = await Project.create();
  const indices = Array.from({ length: COMPONENTS }, (_, index) => index);
  for (const index of indices) project.write(`src/Card${index}.tsx`, component(index));
  project.write(
    'src/main.tsx',
    `import { createRoot } from 'react-dom/client';
    ${indices.map((index) => `import { Card${index} } from './Card${index}.tsx';`).join('\n')}
    createRoot(document.getElementById('root')!).render(<>${indices.map((index) => `<Card${index} owner="Ada" />`).join('\n')}</>);`,
  );
  project.write(
    'index.html',
    '<!doctype html><div id="root"></div><script type="module" src="/src/main.tsx"></script>',
  );
  const imports = `import react from '@vitejs/plugin-react';${plugins.includes('reticle') ? "import { reticle } from 'reticle/vite';" : ''}`;
  project.write('vite.config.js', `${imports} export default { plugins: [${plugins}] };`);
  return project;
}

/** From no process to a rendered page. */
async function open(project: Project, browser: Browser) {
  const page = await browser.newPage();
  let origin = '';
  const ms = await timed(async () => {
    origin = await project.serve();
    await page.goto(origin, { timeout: 120_000 });
    await page.waitForSelector(`#title-${COMPONENTS - 1}`);
  });
  async function edit(run: number): Promise<number> {
    // The watcher drops an edit that follows the last one too closely.
    await sleep(150);
    const shown = page.evaluate(() =>
      new Promise((done) =>
        new MutationObserver(done).observe(document.getElementById('title-500')!, {
          characterData: true,
          childList: true,
          subtree: true,
        }),
      ).then(() => {}),
    );
    await page.evaluate('0');
    return timed(() => {
      project.write('src/Card500.tsx', component(500, `Edit ${run}`));
      return shown;
    });
  }
  return { ms, origin, edit, close: () => page.close().then(() => project.stopServing()) };
}

const benchmark: Benchmark = async (report) => {
  const [wired, bare, browser] = await Promise.all([
    createApp('reticle(), react()'),
    createApp('react()'),
    launchBrowser(),
  ]);
  try {
    const row = (name: string, pairs: Pair[]) => {
      const { value, beside } = medianPair(pairs);
      report({ name, value, unit: 'ms', beside: { name: 'no plugin', value: beside }, most: 1.1 });
    };
    const coldStart = (project: Project) => async () => {
      const { ms, close } = await open(project, browser);
      await close();
      return ms;
    };
    // The run that warms up bundles the dependencies and starts the daemon.
    row(
      'Cold start to a rendered page',
      await pairsOf(COLD_RUNS, { value: coldStart(wired), beside: coldStart(bare) }),
    );

    const [withPlugin, without] = [await open(wired, browser), await open(bare, browser)];
    row(
      'Hot update, from the write to the page',
      await pairsOf(HOT_RUNS, { value: withPlugin.edit, beside: without.edit }),
    );

    const script = await (await fetch(`${withPlugin.origin}/@reticle/page.js`)).text();
    report({ name: "The SDK's one request, gzipped", value: gzipSync(script).length / 1000, unit: 'KB', most: 60 });
  } finally {
    await browser.close();
    await Promise.all([wired.remove(), bare.remove()]);
  }
};

export default benchmark;
