import { spawnSync } from 'node:child_process';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';

/** One figure, and what it is held against. */
export interface Row {
  name: string;
  value: number;
  unit: 'ms' | 'tokens' | 'MB' | 'KB' | 'events/s' | 'requests/s' | 'events';
  /** The yardstick, measured in the same run. With one, the target bounds the ratio to it; without, the value. */
  beside?: { name: string; value: number };
  most?: number;
  least?: number;
}

/** The default export of each `*.bench.ts` file in this folder. A wrong answer must throw, so that it is never timed. */
export type Benchmark = (report: (row: Row) => void) => Promise<void>;

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

/** Two figures that were taken back to back, and so under the same noise. */
export interface Pair {
  value: number;
  beside: number;
}

/** Takes the two figures in alternating order. Run 0 warms up, and is left out. */
export async function pairsOf(
  runs: number,
  measures: Record<keyof Pair, (run: number) => Promise<number>>,
): Promise<Pair[]> {
  const pairs: Pair[] = [];
  for (let run = 0; run <= runs; run++) {
    const pair = { value: 0, beside: 0 };
    for (const side of run % 2 ? (['value', 'beside'] as const) : (['beside', 'value'] as const))
      pair[side] = await measures[side](run);
    if (run > 0) pairs.push(pair);
  }
  return pairs;
}

/** The pair whose ratio is the median. */
export const medianPair = (pairs: Pair[]): Pair =>
  pairs.toSorted((a, b) => a.value / a.beside - b.value / b.beside)[pairs.length >> 1]!;

export const tokensOf = (reply: unknown): number =>
  encode(typeof reply === 'string' ? reply : JSON.stringify(reply)).length;

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of each contender, after one run to warm up. They take turns, so noise hits all alike. */
export async function race<Name extends string>(
  runs: number,
  contenders: Record<Name, (run: number) => unknown>,
): Promise<Record<Name, number>> {
  const names = Object.keys(contenders) as Name[];
  const times = names.map((): number[] => []);
  for (let run = 0; run <= runs; run++) {
    for (const [index, name] of names.entries()) times[index]?.push(await timed(() => contenders[name](run)));
  }
  return Object.fromEntries(names.map((name, index) => [name, median(times[index]?.slice(1) ?? [])])) as Record<
    Name,
    number
  >;
}

/** The yardstick for commands. */
export const bareNode = (): unknown => spawnSync(process.execPath, ['-e', '0']);
