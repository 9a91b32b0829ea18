import { resolve } from 'node:path';
import { cut } from '../../schema/matching.ts';
import { affectedFlows } from '../gate/affected.ts';
import { runGate, type GateResult } from '../gate/gate.ts';
import { History } from '../gate/history.ts';
import { EXIT, print, quote, type Run } from './command.ts';

const MOST_LISTED = 5;

interface Options {
  since?: string;
  db?: string[];
  strict?: boolean;
  accept?: string[];
}

const listed = (paths: string[]) =>
  paths.slice(0, MOST_LISTED).join(', ') +
  (paths.length > MOST_LISTED ? ` and ${paths.length - MOST_LISTED} more` : '');

function problemOf({ state, changed = [], passesNeeded }: GateResult['flows'][number]): string {
  if (state === 'outdated') return `changed since its last pass: ${listed(changed)}`;
  if (state === 'failing') return "its replay fails on today's files";
  if (state === 'flaky')
    return `it has both passed and failed on today's files, and needs ${passesNeeded} more in a row`;
  return 'no passing replay of the flow as it reads today';
}

/** What would make it pass. */
function remediesOf(
  { flows, broken, weakened, uncovered }: GateResult,
  { since, db = [], strict, accept = [] }: Options,
): string[] {
  const refused = weakened.filter(({ accepted }) => !accepted).map(({ name }) => name);
  const flags = [
    ...(since === undefined ? [] : ['--since', since]),
    ...db.flatMap((file) => ['--db', file]),
    ...(strict ? ['--strict'] : []),
    ...[...accept, ...refused].flatMap((name) => ['--accept', name]),
  ];
  const fix = flows.some(({ state }) => state === 'failing') ? 'Fix the app, then run' : 'Run';
  const handIn = db.length > 0 ? ' (then export the log again; is the file of every shard given?)' : '';
  return [
    flows.length + broken.length === 0 && 'There is no flow. Prove a journey and save it with reticle_flow_save.',
    broken.length > 0 && 'Repair the flow files named above.',
    flows.some(({ state }) => state !== 'proved') && `${fix}: reticle verify --changed${handIn}`,
    refused.length > 0 && `Undo what is weakened, or if that is meant, run: reticle gate ${flags.map(quote).join(' ')}`,
    strict &&
      uncovered.length > 0 &&
      'Save a flow that loads each uncovered file, or name the file in the "covers" of one.',
  ].filter((line) => typeof line === 'string');
}

export const gate: Run<Options> = async ({ root, options }) => {
  const isCi = !/^(|0|false)$/i.test(process.env.CI ?? '');
  const result = await runGate(root, History.open(root, options.db), { ...options, isCi });
  const { pass, flows, broken, weakened, uncovered } = result;
  const unproved = flows.filter(({ state }) => state !== 'proved');
  const remedies = remediesOf(result, options);
  const row = (label: string, text: string) => `${label.padEnd(9)} ${text}`;
  print(
    options,
    { ...result, next: remedies },
    ...broken.map(({ error }) => row('broken', error)),
    ...unproved.map((flow) => row(flow.state, `${flow.name}: ${problemOf(flow)}`)),
    ...weakened.flatMap(({ name, how, accepted }) =>
      how.map((what) => row(accepted ? 'accepted' : 'weakened', `${name}: ${cut(what, 300)}`)),
    ),
    ...uncovered.map((path) => row('uncovered', path)),
    `The gate ${pass ? 'passes' : 'refuses'}: ${flows.length - unproved.length} of ${flows.length + broken.length} flows are proved on today's files.`,
    ...remedies,
  );
  return pass ? EXIT.pass : EXIT.fail;
};

export const affected: Run<Options> = async ({ root, args, options }) => {
  const files = args.map((file) => resolve(file));
  const result = await affectedFlows(root, History.open(root, options.db), { files, since: options.since });
  if (result.flows.length > 0 || options.json) print(options, result, ...result.flows);
  else console.error('No flow is affected.');
};
