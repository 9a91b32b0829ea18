// A project's flows and settings as the base has them. `folder` is where it lay then, from today's root: `./` or `./../old/`.
import { join } from 'node:path';
import { UserError } from '../../schema/user-error.ts';
import { flowNames, FLOWS_FOLDER, shownPath } from '../flows/flow-files.ts';
import { groupBy } from '../lists.ts';
import { gitBytes, gitList } from './git.ts';
import type { WorkTree } from './work-tree.ts';

const LINK = '120000';

/** By name. A link that leads out of the commit has no text. */
export type FlowTexts = Map<string, string | undefined>;

const unreadable = (base: string) => new UserError(`git cannot read the flows at ${base}.`);

/** Each object's text. A path is followed through the commit's links, and gives nothing if it ends at no file. */
async function readTexts(root: string, base: string, objects: string[]): Promise<(string | undefined)[]> {
  const input = objects.map((object) => `${object}\n`).join('');
  const batch = await gitBytes(root, ['cat-file', '--batch=%(objecttype) %(objectsize)', '--follow-symlinks'], input);
  if (!batch) throw unreadable(base);
  let offset = 0;
  return objects.map(() => {
    const start = batch.indexOf('\n', offset) + 1;
    const [, type, size] = /^(\w+) (\d+)\n$/.exec(batch.toString('latin1', offset, start)) ?? [];
    offset = size === undefined ? start : start + Number(size) + 1;
    return type === 'blob' ? new TextDecoder().decode(batch.subarray(start, offset - 1)) : undefined;
  });
}

export const textAt = async (root: string, base: string, path: string): Promise<string | undefined> =>
  (await readTexts(root, base, [`${base}:${path}`]))[0];

async function listFolder(root: string, base: string, path: string): Promise<string[] | undefined> {
  const lines = await gitList(root, 'ls-tree', '-z', base, '--', `${path}/`);
  if (lines?.length !== 0) return lines;
  // ls-tree follows no link.
  const found = await gitBytes(root, ['cat-file', '--batch-check', '--follow-symlinks'], `${base}:${path}\n`);
  const id = /^(\w+) tree /.exec(String(found))?.[1];
  return id ? gitList(root, 'ls-tree', '-z', '--full-tree', id) : [];
}

export async function flowTextsAt(root: string, base: string | undefined, folder: string): Promise<FlowTexts> {
  if (base === undefined) return new Map();
  const lines = await listFolder(root, base, folder + FLOWS_FOLDER);
  if (!lines) throw unreadable(base);
  const files = lines.flatMap((line) => {
    const [, mode, id, name] = /^(\d+) blob (\w+)\t(?:.*\/)?([^./][^/\n]*)\.json$/.exec(line) ?? [];
    return id && name ? [{ id, name, isLink: mode === LINK }] : [];
  });
  const objects = files.map(({ id, name, isLink }) => (isLink ? `${base}:${folder}${shownPath(name)}` : id));
  const texts = await readTexts(root, base, objects);
  if (files.some(({ isLink }, index) => !isLink && texts[index] === undefined)) throw unreadable(base);
  return new Map(files.map(({ name }, index) => [name, texts[index]]));
}

/**
 * For a project with no flows at the base: the folder that it has been moved from, if any. That one has lost all its
 * flows, and either one of them or most of the other files that it has lost are here now.
 */
export function formerFolder(tree: WorkTree, changed: string[]): string | undefined {
  const gone = changed.filter((path) => tree.hashOf(path) === undefined).map((path) => tree.toTop(path));
  const owners = groupBy(gone, (path) => /^(.*\/|)\.reticle\/flows\/[^/]+\.json$/.exec(path)?.[1]);
  const candidates = [...owners].flatMap(([owner, flows]) => {
    if (owner === undefined) return [];
    const folder = `./${tree.fromTop(owner) || '.'}/`;
    if (flowNames(join(tree.root, folder)).length > 0) return [];
    const isHere = (path: string) => tree.hashOf(path.slice(owner.length)) !== undefined;
    const others = gone.filter((path) => path.startsWith(owner) && !flows.includes(path));
    const [keptFlows, keptOthers] = [flows.filter(isHere).length, others.filter(isHere).length];
    return keptFlows > 0 || 2 * keptOthers > others.length ? [{ folder, kept: keptFlows + keptOthers }] : [];
  });
  return candidates.sort((one, other) => other.kept - one.kept)[0]?.folder;
}
