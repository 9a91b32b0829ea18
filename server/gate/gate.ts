// The gate needs git and a log: no daemon, no browser.
import { lstatSync } from 'node:fs';
import { readConfig } from '../../adapters/config.ts';
import { readText } from '../../adapters/json-file.ts';
import { CONFIG_FILE } from '../../adapters/project.ts';
import { Config } from '../../schema/config.ts';
import { parseJson } from '../../schema/matching.ts';
import { conforms } from '../../schema/validation.ts';
import { gradeOf } from '../flows/claims.ts';
import { flowPath, loadFlows, shownPath, type BrokenFlow, type SavedFlow } from '../flows/flow-files.ts';
import { parseFlow } from '../flows/parse-flow.ts';
import { flowTextsAt, formerFolder, textAt } from './base-files.ts';
import { changedFiles, findBase } from './base.ts';
import { coverTest } from './covered.ts';
import type { History } from './history.ts';
import { standingsOf, type Standing } from './standing.ts';
import { newExcuses, weakeningsOf } from './weakening.ts';
import { WorkTree } from './work-tree.ts';

const SOURCE = /\.([cm]?[jt]sx?|vue|svelte|astro|html|css|s[ac]ss|less|py|rb|go|rs|java|kt|php|cs|exs?|sql|graphql)$/;
const NOT_APP = /^\.\.\/|\.(test|spec|stories|d|config)\.\w+$|(^|\/)(__tests__|__mocks__|tests?|e2e)\//;

export interface GateOptions {
  since?: string;
  strict?: boolean;
  /** Flows whose deletion or weakening is meant. */
  accept?: string[];
  isCi?: boolean;
}

export interface Weakened {
  name: string;
  how: string[];
  accepted: boolean;
}

export interface GateResult {
  pass: boolean;
  base?: string;
  flows: Omit<Standing, 'covered'>[];
  broken: BrokenFlow[];
  weakened: Weakened[];
  /** Changed source that no flow with a claim covers. */
  uncovered: string[];
}

function weakeningsSince(root: string, name: string, text: string | undefined, today: SavedFlow | undefined): string[] {
  if (!today) return ['it is deleted'];
  // What a link leads to outside the repository has no history here.
  if (text === undefined ? lstatSync(flowPath(root, name)).isSymbolicLink() : text === readText(flowPath(root, name)))
    return [];
  try {
    return weakeningsOf(parseFlow(text ?? '', shownPath(name)), today.flow);
  } catch {
    return ['it cannot be read at the base, so its claims cannot be compared'];
  }
}

/** `ignore` lets every flow pass over a failed write. */
async function excusesSince(root: string, base: string, folder: string): Promise<string[]> {
  const { ignore } = readConfig(root);
  if (!ignore) return [];
  const before = parseJson((await textAt(root, base, folder + CONFIG_FILE)) ?? '');
  return newExcuses((conforms(Config, before) && before.ignore) || [], ignore);
}

export async function runGate(root: string, history: History, options: GateOptions = {}): Promise<GateResult> {
  const { since, strict = false, accept = [], isCi } = options;
  const [base, tree] = await Promise.all([findBase(root, since, isCi), WorkTree.read(root)]);
  const asked = Promise.all([flowTextsAt(root, base, './'), changedFiles(tree, base)]);
  const { flows, broken } = loadFlows(root);
  const [textsHere, changed] = await asked;
  const former = textsHere.size === 0 ? formerFolder(tree, changed) : undefined;
  const texts = former ? await flowTextsAt(root, base, former) : textsHere;
  const standings = standingsOf(flows, history, tree);

  const weakened = [...texts].flatMap(([name, text]): Weakened[] => {
    if (broken.some((flow) => flow.name === name)) return [];
    const today = flows.find((saved) => saved.name === name);
    const how = weakeningsSince(root, name, text, today);
    return how.length > 0 ? [{ name, how, accepted: accept.includes(name) }] : [];
  });
  // With no flow at the base there is nothing to weaken.
  const excuses = base && texts.size > 0 ? await excusesSince(root, base, former ?? './') : [];
  if (excuses.length > 0) weakened.push({ name: CONFIG_FILE, how: excuses, accepted: accept.includes(CONFIG_FILE) });

  const claimed = flows.flatMap(({ flow }, index) =>
    gradeOf(flow) === 'assertion-free' ? [] : (standings[index]?.covered ?? []),
  );
  let uncovered = changed.filter((path) => SOURCE.test(path) && !NOT_APP.test(path) && tree.hashOf(path) !== undefined);
  for (const covered of new Set(claimed)) {
    if (uncovered.length === 0) break;
    const covers = coverTest(covered);
    uncovered = uncovered.filter((path) => !covers(path));
  }

  const pass =
    flows.length > 0 &&
    broken.length === 0 &&
    standings.every(({ state }) => state === 'proved') &&
    weakened.every(({ accepted }) => accepted) &&
    !(strict && uncovered.length > 0);
  return {
    pass,
    base,
    flows: standings.map(({ covered: _covered, ...standing }) => standing),
    broken,
    weakened,
    uncovered,
  };
}
