// Two yardsticks for submitting the example app's form, with no MCP server in the way.
import { launchBrowser } from '../../testing/rig.ts';
import { median, timed } from '../measure.ts';

const RUNS = 5;

/** From a script's click until the page shows the outcome: no tool can be faster. */
async function submitInPage(): Promise<number> {
  const start = performance.now();
  const status = document.querySelector('[role=status]') as Element;
  const shown = new Promise((done) => new MutationObserver(done).observe(status, { childList: true, subtree: true }));
  document.querySelector<HTMLElement>('[data-testid=add-item]')?.click();
  await shown;
  return performance.now() - start;
}

export async function clickWithoutAgent(origin: string, account: Record<string, string>) {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    await page.goto(origin);
    for (const [label, value] of Object.entries(account)) await page.getByLabel(label).fill(value);
    await Promise.all([page.waitForResponse('**/api/login'), page.getByTestId('sign-in').click()]);

    async function afterLoad(submit: () => Promise<number>): Promise<number> {
      const times = [];
      for (let run = 0; run < RUNS; run++) {
        await page.reload();
        await page.getByLabel('Name').fill('Twine');
        times.push(await submit());
      }
      return median(times);
    }
    const click = () => Promise.all([page.waitForResponse('**/api/items'), page.getByTestId('add-item').click()]);
    return {
      'the app alone': await afterLoad(() => page.evaluate(submitInPage)),
      'plain Playwright, the request only': await afterLoad(() => timed(click)),
    };
  } finally {
    await browser.close();
  }
}
