// Replays, as a person at a terminal sees them.
import { callTool } from '../../adapters/daemon-requests.ts';
import type { Progress } from '../../schema/calls.ts';
import { cut } from '../../schema/matching.ts';
import { UserError } from '../../schema/user-error.ts';
import type { FlowResult } from '../tools/flow-verify.ts';
import { printable } from './command.ts';

const CLEAR_LINE = '\r\x1b[K';
const BAR_CELLS = 20;

export function explain({
  step,
  because,
  target,
  expected,
  evidence,
  nearest,
  source,
  failedAt,
  next,
}: FlowResult): string[] {
  const facts = Object.entries({ target, expected, evidence, nearest }).filter(([, value]) => value !== undefined);
  const places = Object.entries({ control: source, 'failed at': failedAt }).filter(([, value]) => value !== undefined);
  return [
    step === undefined ? `${because}` : `Step ${step}: ${because}`,
    ...facts.map(([name, value]) => `${name}: ${cut(JSON.stringify(value), 1600)}`),
    // The app names these, and must not start a line of its own.
    ...places.map(([name, value]) => `${name}: ${value?.replace(/\s+/g, ' ')}`),
    ...(next ? [next] : []),
  ];
}

export function summaryOf(runs: FlowResult[], startedAt: number): string[] {
  const failed = runs.filter(({ status }) => status !== 'ok');
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
  return [
    ...failed.flatMap((run) => ['', run.flow, ...explain(run).map((line) => `  ${line}`)]),
    ...(failed.length > 0 ? [''] : []),
    `${runs.length - failed.length} of ${runs.length} flows passed in ${seconds} s.`,
  ];
}

/** A line for each flow as it ends, and on a terminal a bar below them. */
function showProgress({ done, total = done, message }: Progress): void {
  const { stdout } = process;
  if (stdout.isTTY) stdout.write(CLEAR_LINE);
  if (message) console.log(printable(message));
  const bar = '#'.repeat(Math.round((BAR_CELLS * done) / total) || 0).padEnd(BAR_CELLS, '.');
  if (stdout.isTTY && done < total) stdout.write(`[${bar}] ${done}/${total}`);
}

/** Has the daemon replay flows with this process's environment. */
export async function replayFlows(root: string, args: object, isQuiet = false): Promise<FlowResult[]> {
  const call = { tool: 'flow_verify', args: { ...args, verbose: true }, env: process.env as Record<string, string> };
  const outcome = await callTool(root, call, isQuiet ? {} : { progress: showProgress });
  if (!isQuiet && process.stdout.isTTY) process.stdout.write(CLEAR_LINE);
  if ('error' in outcome) throw new UserError(outcome.error);
  return outcome.result.runs as FlowResult[];
}
