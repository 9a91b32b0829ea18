// The manual's JavaScript and TypeScript.
import { cpSync, rmSync, symlinkSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { blocksOf, inManual } from '../testing/manual.ts';
import { PACKAGE, Project } from '../testing/project.ts';
import { startRig } from '../testing/rig.ts';

/** What the examples take from the app around them, or from an import that an earlier example shows. */
const OF_THE_APP = `
declare const reticle: typeof import('reticle/vite').reticle & typeof import('reticle/sdk').reticle;
declare const registerStore: typeof import('reticle/sdk').registerStore;
declare const canvasChartData: typeof import('reticle/sdk').canvasChartData;
declare const defineConfig: typeof import('vite').defineConfig;
declare const react: typeof import('@vitejs/plugin-react').default;
declare const getDefaultStore: typeof import('jotai').getDefaultStore;
declare const Chart: typeof import('chart.js').Chart;
declare const nextConfig: { reactStrictMode: boolean };
declare const win: import('electron').BrowserWindow;
declare const canvas: HTMLCanvasElement;
declare const useAppStore: import('zustand').UseBoundStore<import('zustand').StoreApi<{ count: number }>>;
declare const flags: { beta: boolean };
declare const queryClient: import('@tanstack/react-query').QueryClient;
declare const countAtom: import('jotai').PrimitiveAtom<number>;
declare const cart: import('svelte/store').Writable<string[]>;`;

function run({ root, env }, command) {
  const PATH = `${join(PACKAGE, 'node_modules/.bin')}:${env.PATH}`;
  const { status, stdout, stderr } = spawnSync(command, {
    cwd: root,
    env: { ...env, PATH },
    shell: true,
    encoding: 'utf8',
  });
  expect(status, `${command}\n${stdout}${stderr}`).toBe(0);
}

async function scratchProject() {
  const project = await Project.create();
  onTestFinished(() => project.remove());
  return project;
}

it("type-checks the examples for an app against the package's declarations", async () => {
  const project = await scratchProject();
  for (const { place, label, text } of blocksOf('appCode'))
    project.write(`${place.replace(':', '-')}.${text.includes('require(') ? 'cjs' : label}`, text);
  project.write('app.d.ts', OF_THE_APP);
  const compilerOptions = {
    strict: true,
    checkJs: true,
    noEmit: true,
    skipLibCheck: true,
    module: 'preserve',
    moduleDetection: 'force',
    types: ['node'],
  };
  project.write('tsconfig.json', JSON.stringify({ compilerOptions }));
  run(project, 'tsc');
});

it.skipIf(process.platform === 'win32')(
  'adds a tool, an observer and a projection as the architecture page says',
  async () => {
    const copy = await scratchProject();
    const sources =
      'schema sdk server plugins adapters scripts migrations package.json tsconfig.json drizzle.config.ts';
    for (const path of sources.split(' ')) cpSync(join(PACKAGE, path), join(copy.root, path), { recursive: true });

    for (const { label, text } of blocksOf('ownCode')) {
      const [, path] = label.split(' ');
      copy.write(path, text.startsWith('import') ? text : `${copy.read(path)}\n${text}\n`);
    }
    /** Puts an item first in the list that `opening` starts. */
    function list(path, opening, item, from?) {
      expect(copy.read(path), path).toMatch(opening);
      copy.write(
        path,
        (from ? `import { ${item} } from '${from}';\n` : '') + copy.read(path).replace(opening, `$&${item},`),
      );
    }
    const [{ match: event }] = inManual(/(?<=`)'print\.started': [^`]*/g);
    list('schema/events.ts', /const reportedEvents = \{/, event[0]);
    list('server/tools/index.ts', /Tool\[\] = \[/, 'title', './title.ts');
    list('sdk/observers/realms.ts', /\[(?=\s*trackUserInput,)/, 'observePrinting', './printing.ts');
    list('server/store/projections/index.ts', /Projection\[\] = \[/, 'printsProjection', './prints.ts');
    copy.write('docs/tools.md', '');
    run(copy, 'npm run db:generate && npm run docs && npm run typecheck && npm run bundle');
    expect(copy.read('docs/tools.md')).toContain('## reticle_title');

    const rig = await startRig(undefined, (project) => {
      rmSync(join(project.root, 'node_modules/reticle'));
      symlinkSync(copy.root, join(project.root, 'node_modules/reticle'));
      // The log of the first format, which the new migration must carry over.
      cpSync(join(PACKAGE, 'e2e/fixtures/format-1/log.db'), join(project.root, '.reticle/reticle.db'));
    });
    onTestFinished(() => rig.stop());
    const tab = await rig.open();
    expect(await tab.call('title')).toMatchObject({ title: await tab.page.title() });
    await tab.page.evaluate(() => print());
    await expect
      .poll(() => rig.project.json('query', 'select session from prints'), { timeout: 30_000 })
      .toEqual([{ session: tab.sessionId }]);
    expect(await rig.project.json('audit')).toMatchObject({ differing: [], differingProjections: [] });
  },
);
