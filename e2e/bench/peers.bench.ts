// The same work through Reticle, Playwright MCP and Chrome DevTools MCP, each in a browser of its own.
import { BIN, EXAMPLE_APP } from '../testing/project.ts';
import { median, timed, tokensOf, type Benchmark, type Row } from './measure.ts';
import { devtools, lookFor, playwright, reticle, type Driver } from './peers/drivers.ts';
import { devtoolsMcp, launchServer, playwrightMcp, type McpServer } from './peers/launch.ts';
import { clickWithoutAgent } from './peers/no-agent.ts';
import { LEDGER, withTwins, type Served } from './twins.ts';

const CLICKS = 3;
const ACCOUNT = { Email: 'demo@example.com', Password: 'correct-horse' };

/** Each figure with its target, as a share of a peer's. */
const FIGURES = {
  launchMs: ['Launch to tool list', 'ms', 0.5],
  listTokens: ['Tool list', 'tokens', 0.5],
  taskMs: ['Log in, add an item, check it', 'ms', 0.25],
  taskTokens: ['Log in, add an item, check it, with the tool list', 'tokens', 0.5],
  submitMs: ['Submit a form on a page just loaded, check request and console', 'ms', 0.1],
  submitTokens: ['Submit a form on a page just loaded, check request and console', 'tokens', 1],
  clickMs: ['Click each of 20 rows, check request and console', 'ms', 0.1],
  findMs: ['Find and click one of 2,000 rows, check request and console', 'ms', 0.1],
  findTokens: ['Find and click one of 2,000 rows, check request and console', 'tokens', 1],
} satisfies Record<string, [string, Row['unit'], number]>;

type Samples = Partial<Record<keyof typeof FIGURES, number[]>>;

interface Trial {
  driver: Driver;
  server: McpServer;
  origin: string;
  note(figure: keyof typeof FIGURES, value: number): void;
}

async function stockroom({ driver, server, origin, note }: Trial): Promise<void> {
  await fetch(`${origin}/api/reset`, { method: 'POST' });
  await driver.open(origin);
  await lookFor(driver, 'Password');
  server.takeTokens();
  const task = async () => {
    await driver.submit(await driver.look(), ACCOUNT, 'Sign in', '/api/login', false);
    await driver.submit(await lookFor(driver, 'Add item'), { Name: 'Twine' }, 'Add item', '/api/items', true);
  };
  note('taskMs', await timed(task));
  note('taskTokens', server.takeTokens() + tokensOf(server.tools));

  for (let click = 0; click < CLICKS; click++) {
    // A reload empties the peers' lists of requests, which would otherwise grow with each click.
    await driver.open(origin);
    const page = await lookFor(driver, 'Add item');
    await driver.fill(page, { Name: 'Twine' });
    server.takeTokens();
    note('submitMs', await timed(() => driver.submit(page, {}, 'Add item', '/api/items', true)));
    note('submitTokens', server.takeTokens());
  }
}

async function ledger({ driver, server, origin, note }: Trial): Promise<void> {
  await driver.open(`${origin}/?rows=20`);
  const page = await lookFor(driver, 'Pay 20');
  for (let row = 1; row <= 20; row++)
    note('clickMs', await timed(() => driver.submit(page, {}, `Pay ${row}`, '/api/payments', true)));

  await driver.open(`${origin}/?rows=2000`);
  await lookFor(driver, 'Next page');
  for (let click = 1; click <= CLICKS; click++) {
    server.takeTokens();
    note('findMs', await timed(() => driver.findAndClick(`Pay ${click * 600}`, '/api/payments')));
    note('findTokens', server.takeTokens());
  }
}

const TOOLS = {
  Reticle: { args: () => [BIN, 'mcp'], drive: reticle },
  'Playwright MCP': { args: playwrightMcp, drive: playwright },
  'DevTools MCP': { args: devtoolsMcp, drive: devtools },
};

const benchmark: Benchmark = async (report) => {
  const samples: Record<keyof typeof TOOLS, Samples> = { Reticle: {}, 'Playwright MCP': {}, 'DevTools MCP': {} };

  async function runTrial(tool: keyof typeof TOOLS, { project, origin }: Served, work: (trial: Trial) => unknown) {
    const note: Trial['note'] = (figure, value) => void (samples[tool][figure] ??= []).push(value);
    const args = TOOLS[tool].args();
    const launchedAt = performance.now();
    const server = await launchServer(project, args);
    note('launchMs', performance.now() - launchedAt);
    note('listTokens', tokensOf(server.tools));
    await work({ driver: TOOLS[tool].drive(server), server, origin, note });
    await server.close();
    await project.cli('stop');
  }

  for (const [app, work, runs] of [
    [EXAMPLE_APP, stockroom, 5],
    [LEDGER, ledger, 3],
  ] as const) {
    await withTwins(app, async (watched, bare) => {
      for (let run = 0; run < runs; run++) {
        await runTrial('Reticle', watched, work);
        await runTrial('Playwright MCP', bare, work);
        await runTrial('DevTools MCP', bare, work);
      }
    });
  }

  const figureOf = (tool: keyof typeof TOOLS, figure: string) => median(samples[tool][figure as keyof Samples] ?? []);
  for (const [figure, [name, unit, most]] of Object.entries(FIGURES)) {
    for (const peer of ['Playwright MCP', 'DevTools MCP'] as const)
      report({
        name,
        value: figureOf('Reticle', figure),
        unit,
        beside: { name: peer, value: figureOf(peer, figure) },
        most,
      });
  }
  await withTwins(EXAMPLE_APP, async (_watched, { origin }) => {
    for (const [name, value] of Object.entries(await clickWithoutAgent(origin, ACCOUNT)))
      report({
        name: FIGURES.submitMs[0],
        value: figureOf('Reticle', 'submitMs'),
        unit: 'ms',
        beside: { name, value },
      });
  });
};
export default benchmark;
