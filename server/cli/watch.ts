import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readConfig } from '../../adapters/config.ts';
import { messageOf } from '../../schema/user-error.ts';
import { flowNames, loadFlows, runsInBrowser, shownPath } from '../flows/flow-files.ts';
import { Servers } from '../flows/servers.ts';
import { statOfFile } from '../gate/file-hashes.ts';
import { History } from '../gate/history.ts';
import { standingsOf } from '../gate/standing.ts';
import { WorkTree } from '../gate/work-tree.ts';
import { print, printable, withScheme, type Run } from './command.ts';
import { replayFlows, summaryOf } from './flow-results.ts';
import { outputLost } from './output.ts';

const LEAST_POLL_MS = 250;

/** Polled through git's list: a recursive watch would take in node_modules, and sees nothing on some mounts. */
async function fingerprintOf(root: string): Promise<string> {
  const paths = [...(await WorkTree.read(root)).paths, ...flowNames(root).map(shownPath)];
  return paths.map((path) => `${path} ${statOfFile(join(root, path))?.ctimeMs}`).join('\n');
}

/** The flows with no replay on today's files, and those whose files cannot be read. A failing one waits for an edit that it covers. */
async function dueFlows(root: string, isFirst: boolean): Promise<string[]> {
  const { flows, broken } = loadFlows(root);
  const history = History.open(root);
  const standings = standingsOf(flows, history, await WorkTree.read(root));
  history.close();
  const due = standings.filter(
    ({ state }) => state === 'outdated' || state === 'unproved' || (isFirst && state !== 'proved'),
  );
  return [...broken, ...due].map(({ name }) => name);
}

/** Yields at the start, and after each edit once the files have held still for one look. */
async function* edits(root: string): AsyncGenerator<{ isFirst: boolean }> {
  let handled: string | undefined;
  let previous: string | undefined;
  while (!outputLost.aborted) {
    const lookedAt = performance.now();
    const current = await fingerprintOf(root);
    const pauseMs = Math.max(LEAST_POLL_MS, 10 * (performance.now() - lookedAt));
    if (current !== handled && current === previous) {
      yield { isFirst: handled === undefined };
      handled = current;
    }
    previous = current;
    await sleep(pauseMs);
  }
}

export const watch: Run = async ({ root, args: [typed], options }) => {
  const given = withScheme(typed);
  const servers = new Servers(root, readConfig(root), { given, env: process.env });
  const hasPage = () => loadFlows(root).flows.some(({ flow }) => runsInBrowser(flow));
  if (!options.json) console.log('Watching for edits. Press Ctrl+C to stop.');
  try {
    for await (const { isFirst } of edits(root)) {
      const startedAt = performance.now();
      const names = await dueFlows(root, isFirst);
      if (names.length === 0) {
        if (!options.json) console.log('No flow needs a replay.');
        continue;
      }
      const url = hasPage() ? await servers.url() : given;
      await replayFlows(root, { url, names }, options.json).then(
        (runs) => print(options, { runs }, ...summaryOf(runs, startedAt)),
        (error: unknown) => console.error(printable(messageOf(error))),
      );
    }
  } finally {
    await servers.stop();
  }
};
