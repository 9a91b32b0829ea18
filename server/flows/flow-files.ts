// `.reticle/flows/<name>.json`. The file's name is the flow's name.
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { stringify } from 'safe-stable-stringify';
import { contentHash } from '../../adapters/content-hash.ts';
import { readText, writeAtomically } from '../../adapters/json-file.ts';
import { ensureStateFolder, statePath } from '../../adapters/project.ts';
import type { Flow } from '../../schema/flows.ts';
import { isRecord } from '../../schema/matching.ts';
import { messageOf, UserError } from '../../schema/user-error.ts';
import { parseFlow } from './parse-flow.ts';

export const FLOWS_FOLDER = '.reticle/flows';

export interface SavedFlow {
  name: string;
  flow: Flow;
  /** Of its meaning, not its spacing, and of the flows that it starts from. */
  hash: string;
  parent?: SavedFlow;
}

export interface BrokenFlow {
  name: string;
  error: string;
}

/** For a flow or a baseline, whose name becomes a file's. */
export function checkName(name: string): string {
  if (/^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_. -]{0,79}$/u.test(name)) return name;
  throw new UserError(
    'A name has at most 80 letters, digits, spaces, dots, "-" and "_", and starts with a letter or digit.',
  );
}

export const flowPath = (root: string, name: string): string => statePath(root, 'flows', `${checkName(name)}.json`);
export const shownPath = (name: string): string => `${FLOWS_FOLDER}/${name}.json`;

export function jsonNamesIn(folder: string): string[] {
  const files = existsSync(folder) ? readdirSync(folder) : [];
  return files.flatMap((file) => /^([^.].*)\.json$/.exec(file)?.[1] ?? []).sort();
}

export const flowNames = (root: string): string[] => jsonNamesIn(statePath(root, 'flows'));

/** Gives a flow, saved or not, its parents and its hash. */
export function linkFlow(root: string, name: string, flow: Flow, children: string[] = []): SavedFlow {
  const line = [...children, name];
  if (flow.from !== undefined && line.includes(flow.from))
    throw new UserError(`${shownPath(name)}: from leads in a circle (${[...line, flow.from].join(', ')}).`);
  const parent = flow.from === undefined ? undefined : loadFlow(root, flow.from, line);
  return { name, flow, parent, hash: contentHash(`${stringify(flow)}${parent?.hash ?? ''}`) };
}

export function loadFlow(root: string, name: string, children: string[] = []): SavedFlow {
  const path = flowPath(root, name);
  if (!existsSync(path)) throw new UserError(`There is no flow ${shownPath(name)}.`, { flows: flowNames(root) });
  return linkFlow(root, name, parseFlow(readText(path), shownPath(name)), children);
}

export function loadFlows(root: string, names = flowNames(root)): { flows: SavedFlow[]; broken: BrokenFlow[] } {
  const flows: SavedFlow[] = [];
  const broken: BrokenFlow[] = [];
  for (const name of names) {
    try {
      flows.push(loadFlow(root, name));
    } catch (error) {
      const message = messageOf(error);
      // The fault may lie in its name, or in the flow that it starts from.
      broken.push({ name, error: message.includes(shownPath(name)) ? message : `${shownPath(name)}: ${message}` });
    }
  }
  return { flows, broken };
}

const kindFirst = (_key: string, value: unknown) =>
  isRecord(value) && 'kind' in value ? { kind: value.kind, ...value } : value;

/** Writes a flow only if it would load again. */
export function writeFlow(root: string, name: string, { intent, from, start, covers, steps }: Flow): SavedFlow {
  const path = flowPath(root, name);
  const text = `${JSON.stringify({ intent, from, start, covers, steps }, kindFirst, 2)}\n`;
  const saved = linkFlow(root, name, parseFlow(text, shownPath(name)));
  ensureStateFolder(root);
  mkdirSync(statePath(root, 'flows'), { recursive: true });
  writeAtomically(path, text);
  return saved;
}

/** The flow and those that it starts from, earliest first. */
export const lineOf = (saved: SavedFlow): SavedFlow[] => [...(saved.parent ? lineOf(saved.parent) : []), saved];

export const runsInBrowser = ({ start }: Flow): boolean => start.path !== undefined && !start.desktop;
