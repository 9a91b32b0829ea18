// Whether each flow, as it reads today, is proved on today's files.
import type { Covered } from '../../schema/flows.ts';
import type { SavedFlow } from '../flows/flow-files.ts';
import { changesSince, currencyTest } from './covered.ts';
import type { History, RunMark } from './history.ts';
import type { WorkTree } from './work-tree.ts';

const PASSES_AFTER_A_FAILURE = 3;

export interface Standing {
  name: string;
  state: 'proved' | 'unproved' | 'outdated' | 'failing' | 'flaky';
  /** How many more passes in a row would prove it. */
  passesNeeded: number;
  /** For an outdated flow, the files that have changed since its last pass. */
  changed?: string[];
  /** What its last pass covered, at today's files if it has such a pass. */
  covered?: Covered;
}

const isPass = ({ outcome }: RunMark) => outcome === 'passed';
const isFailure = ({ outcome }: RunMark) => outcome === 'failed' || outcome === 'drifted';

/** An `unknown` run breaks a streak of passes, but takes back no proof. */
function passesNeededAfter(newestFirst: RunMark[]): number {
  let needed = 1;
  let fullStreak = 1;
  for (const run of newestFirst.toReversed()) {
    if (isFailure(run)) fullStreak = PASSES_AFTER_A_FAILURE;
    if (isPass(run)) needed = Math.max(needed - 1, 0);
    else if (isFailure(run) || needed > 0) needed = fullStreak;
  }
  return needed;
}

export function standingsOf(flows: SavedFlow[], history: History, tree: WorkTree): Standing[] {
  const isCurrent = currencyTest(tree, history.covered);
  return flows.map((saved): Standing => {
    const { name } = saved;
    const marks = history.marksOf(saved);
    const current = marks.filter(({ covered, outcome }) => outcome !== 'unstarted' && covered && isCurrent(covered));
    const covered = history.covered((current.find(isPass) ?? marks.find(isPass))?.covered);
    const passesNeeded = passesNeededAfter(current);
    if (passesNeeded === 0) return { name, state: 'proved', passesNeeded, covered };
    if (current.some(isFailure))
      return { name, state: current.some(isPass) ? 'flaky' : 'failing', passesNeeded, covered };
    if (!covered) return { name, state: 'unproved', passesNeeded: 1 };
    return { name, state: 'outdated', passesNeeded: 1, changed: changesSince(covered, tree), covered };
  });
}
