// What being watched costs an app, timed inside the page beside the same app with no plugin.
import { setTimeout as sleep } from 'node:timers/promises';
import { launchBrowser } from '../testing/rig.ts';
import { medianPair, type Benchmark, type Pair } from './measure.ts';
import { LEDGER, withTwins } from './twins.ts';

const ROUNDS = 21;
/** Long enough for the last batch to be stored, so that one page does not pay for the other. */
const REST_MS = 550;

async function replaceRows(): Promise<number> {
  const start = performance.now();
  document.getElementById('next')?.click();
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  return performance.now() - start;
}

async function fetchInTurn(): Promise<number> {
  const start = performance.now();
  for (let number = 0; number < 200; number++)
    await (await fetch('/api/payments', { method: 'POST', body: JSON.stringify({ number }) })).json();
  return performance.now() - start;
}

async function sendXhrInTurn(): Promise<number> {
  const start = performance.now();
  for (let number = 0; number < 200; number++) {
    const xhr = new XMLHttpRequest();
    xhr.open('POST', '/api/payments');
    xhr.send(JSON.stringify({ number }));
    await new Promise((answered) => xhr.addEventListener('load', answered));
  }
  return performance.now() - start;
}

const WORK = [
  { name: 'Replacing 5,000 rows', work: replaceRows, most: 1.1 },
  { name: '200 fetches in a row', work: fetchInTurn, most: 1.2 },
  { name: '200 XHRs in a row', work: sendXhrInTurn, most: 1.2 },
];

const benchmark: Benchmark = (report) =>
  withTwins(LEDGER, async (...twins) => {
    const browser = await launchBrowser();
    try {
      const [watched, bare] = [await browser.newPage(), await browser.newPage()];
      for (const [index, page] of [watched, bare].entries()) {
        await page.goto(`${twins[index]?.origin}/?rows=5000`);
        await page.waitForSelector('#next');
      }
      for (const { name, work, most } of WORK) {
        const pairs: Pair[] = [];
        for (let round = 0; round < ROUNDS; round++) {
          const beside = await bare.evaluate(work);
          await sleep(REST_MS);
          pairs.push({ value: await watched.evaluate(work), beside });
          await sleep(REST_MS);
        }
        const { value, beside } = medianPair(pairs);
        report({ name, value, unit: 'ms', beside: { name: 'no plugin', value: beside }, most });
      }
    } finally {
      await browser.close();
    }
  });

export default benchmark;
