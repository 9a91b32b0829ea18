// Every suite is a project here. The scripts in package.json pick theirs with `--project`.
import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import type { ProjectConfig } from 'vitest/node';
import { backend } from './e2e/cases/backend.ts';
import './scripts/use-browser.ts';

const MINUTE = 60_000;

const endToEnd = (name: string, folder: string, options: ProjectConfig = {}) => ({
  test: { name, include: [`e2e/${folder}/*.test.ts`], testTimeout: MINUTE, hookTimeout: 2 * MINUTE, ...options },
});

async function sdkIn(browser: 'chromium' | 'firefox') {
  const provider =
    browser === 'firefox'
      ? (await import('./e2e/firefox/provider.ts')).firefoxProvider
      : playwright({ launchOptions: { executablePath: process.env.RETICLE_BROWSER, args: ['--disable-quic'] } });
  return {
    plugins: [backend()],
    test: {
      name: 'sdk',
      include: ['sdk/**/*.test.{ts,tsx}'],
      testTimeout: 30_000,
      browser: { enabled: true, headless: true, screenshotFailures: false, provider, instances: [{ browser }] },
    },
  };
}

export default defineConfig(async ({ mode }) => ({
  test: {
    // Most of an end-to-end test is waiting, so two fit even on two cores.
    maxWorkers: 2,
    projects: [
      {
        test: { name: 'unit', include: ['{schema,server,plugins,adapters,scripts}/**/*.test.ts'], testTimeout: 30_000 },
      },
      await sdkIn(mode === 'firefox' ? 'firefox' : 'chromium'),
      endToEnd('e2e', 'tests'),
      endToEnd('verdicts', 'cases', { maxConcurrency: 4, testTimeout: 2 * MINUTE }),
      endToEnd('gate', 'gate', { testTimeout: 4 * MINUTE }),
      { ...endToEnd('faults', 'stress', { fileParallelism: false }), mode },
      endToEnd('manual', 'manual', { testTimeout: 3 * MINUTE }),
      endToEnd('firefox', 'firefox'),
      endToEnd('inspector', 'inspector', { hookTimeout: 5 * MINUTE }),
      // In these two, each file's first hook installs or builds an app.
      endToEnd('desktop', 'desktop', { fileParallelism: false, hookTimeout: 20 * MINUTE }),
      endToEnd('frameworks', 'frameworks', {
        globalSetup: 'e2e/frameworks/testing/pack.ts',
        fileParallelism: false,
        testTimeout: 4 * MINUTE,
        hookTimeout: 10 * MINUTE,
      }),
    ],
  },
}));
