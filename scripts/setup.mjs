// All the set-up behind `npm test` and `npm run demo`. It is plain JavaScript because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';

// A build empties dist/, so suites that run side by side are set up once, before them.
if (process.env.RETICLE_IS_SET_UP) process.exit(0);

const INSTALLED = 'node_modules/.package-lock.json';
const needsInstall = !existsSync(INSTALLED) || statSync(INSTALLED).mtimeMs < statSync('package-lock.json').mtimeMs;

// Installing runs `prepare`, which builds.
const steps = [
  needsInstall ? 'npm ci --no-audit --no-fund' : 'npm run --silent build',
  'npx tsx scripts/ensure-browser.ts',
];
for (const step of steps) {
  const { status } = spawnSync(step, { shell: true, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}
