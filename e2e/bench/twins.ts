import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE, Project } from '../testing/project.ts';

export const LEDGER = join(PACKAGE, 'e2e/bench/ledger');

export interface Served {
  project: Project;
  origin: string;
}

/** Serves an app twice while `measure` runs: as it is, and with the plugin taken out of its config. */
export async function withTwins(app: string, measure: (watched: Served, bare: Served) => Promise<void>): Promise<void> {
  const [watched, bare] = [await Project.create(app), await Project.create(app)];
  const config = readdirSync(app).find((file) => file.startsWith('vite.config.')) ?? '';
  bare.write(config, readFileSync(join(app, config), 'utf8').replace('reticle(),', ''));
  try {
    await measure({ project: watched, origin: await watched.serve() }, { project: bare, origin: await bare.serve() });
  } finally {
    await Promise.all([watched.remove(), bare.remove()]);
  }
}
