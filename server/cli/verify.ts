import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { UserError } from '../../schema/user-error.ts';
import { flowNames } from '../flows/flow-files.ts';
import { EXIT, print, withScheme, type Run } from './command.ts';
import { replayFlows, summaryOf } from './flow-results.ts';

interface Options {
  changed?: boolean;
  flow?: string[];
  shard?: string;
  parallel?: string;
  storageState?: string;
  junit?: string;
}

/** By name alone, so that every machine deals the same hands. */
function shardOf(names: string[], shard: string): string[] {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(shard)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count) throw new UserError('--shard takes i/n, with i from 1 to n, such as 2/4.');
  return names.filter((_, position) => position % count === index - 1);
}

function parallelOf(given: string | undefined): number | undefined {
  if (given === undefined) return undefined;
  if (/^\d+$/.test(given)) return Number(given);
  throw new UserError('--parallel takes a whole number, such as 4.');
}

export const verify: Run<Options> = async ({ root, args: [given], options }) => {
  const { changed, shard = '1/1', junit } = options;
  const startedAt = performance.now();
  const saved = flowNames(root);
  const unknown = options.flow?.find((name) => !saved.includes(name));
  if (unknown !== undefined)
    throw new UserError(`There is no flow ${JSON.stringify(unknown)}. There are: ${saved.join(', ')}.`);
  const names = shardOf(options.flow ?? saved, shard);
  const storageState = options.storageState && resolve(options.storageState);
  if (storageState && !existsSync(storageState)) throw new UserError(`There is no file ${options.storageState}.`);
  if (saved.length === 0) {
    print(
      options,
      { total: 0, passed: 0, failed: 0, runs: [] },
      'There is no flow in .reticle/flows. Prove a journey and save it with reticle_flow_save.',
    );
    return EXIT.fail;
  }

  const args = { url: withScheme(given), names, changed, parallel: parallelOf(options.parallel), storageState };
  const runs = names.length === 0 ? [] : await replayFlows(root, args, options.json);
  if (junit !== undefined) {
    mkdirSync(dirname(junit), { recursive: true });
    writeFileSync(junit, (await import('./junit.ts')).junitOf(runs));
  }
  const failed = runs.filter(({ status }) => status !== 'ok');
  const which = names.length < saved.length ? 'Each of these flows' : 'Every flow';
  const nothing = names.length === 0 ? 'This shard has no flow.' : `${which} is already proved on today's files.`;
  const totals = { total: runs.length, passed: runs.length - failed.length, failed: failed.length };
  print(options, { ...totals, runs }, ...(runs.length === 0 ? [nothing] : summaryOf(runs, startedAt)));
  if (failed.length === 0) return EXIT.pass;
  return failed.every(({ outcome }) => outcome === 'unknown') ? EXIT.unknown : EXIT.fail;
};
