import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import type { Project } from './project.ts';

export interface Visit {
  page: Page;
  /** The dashboard's address without its code. */
  base: string;
  /** Requests to other hosts, breaches of the policy and uncaught errors. */
  offences: string[];
  go(path: string): Promise<void>;
}

/** The example app with no flow yet, and with the secret that a sign-in flow will need. */
export function withoutFlows({ root, env }: Project): void {
  rmSync(join(root, '.reticle'), { recursive: true, force: true });
  env.RETICLE_SECRET_PASSWORD = 'correct-horse';
}

export const newAddress = async (project: Project): Promise<string> =>
  (await project.json('dashboard', '--no-open')).url;

export async function visitDashboard(browser: Browser, address: string): Promise<Visit> {
  const page = await browser.newPage();
  const [base = ''] = address.split('#');
  const offences: string[] = [];
  page.on('request', (request) => request.url().includes(new URL(base).origin) || offences.push(request.url()));
  page.on('console', (line) => /Security Policy|Trusted/.test(line.text()) && offences.push(line.text()));
  page.on('pageerror', ({ message }) => offences.push(message));
  async function go(path: string): Promise<void> {
    await page.goto(new URL(path, base).href);
    await page.locator('h1').waitFor();
  }
  await go(address);
  return { page, base, offences, go };
}
