// The commit that a change is held against, and what has changed since.
import { UserError } from '../../schema/user-error.ts';
import { FLOWS_FOLDER } from '../flows/flow-files.ts';
import { git, gitBytes, gitList } from './git.ts';
import type { WorkTree } from './work-tree.ts';

const commitOf = (root: string, ref: string) =>
  git(root, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`);

async function defaultBranch(root: string): Promise<string | undefined> {
  const patterns = ['HEAD', 'main', 'master'].map((name) => `refs/remotes/*/${name}`);
  const refs = (await git(root, 'for-each-ref', '--format=%(refname)', ...patterns))?.split('\n') ?? [];
  const endings = ['/origin/HEAD', '/origin/main', '/origin/master', '/HEAD', '/main', '/master'];
  return endings.flatMap((ending) => refs.filter((ref) => ref.endsWith(ending)))[0];
}

/** Nothing, in a repository with no commit. With `mustBranchOff`, `HEAD` is no base: in CI it would hide every change. */
export async function findBase(
  root: string,
  since: string | undefined,
  mustBranchOff = false,
): Promise<string | undefined> {
  const ref = since === undefined ? await defaultBranch(root) : await commitOf(root, since);
  // From where the branch left it, so that what others have added there since is not taken for a deletion.
  const base = ref && ((await git(root, 'merge-base', ref, 'HEAD')) ?? (since === undefined ? undefined : ref));
  if (base) return base;
  if ((await git(root, 'rev-parse', '--is-inside-work-tree')) !== 'true')
    throw new UserError(`git cannot read a repository at ${root}. Run \`git status\` there to see why.`);
  if (since !== undefined)
    throw new UserError(`git knows no commit ${JSON.stringify(since)}. In a shallow clone, fetch it first.`);
  if (mustBranchOff)
    throw new UserError(
      "CI is set, and there is no merge base with a remote's default branch. Fetch the full history, or pass --since.",
    );
  return commitOf(root, 'HEAD');
}

/** Edited, added, deleted and untracked files. A renamed one is listed under both names. */
export async function changedFiles(tree: WorkTree, base: string | undefined): Promise<string[]> {
  if (base === undefined) return [...tree.paths];
  const [differing, untracked] = await Promise.all([
    gitList(tree.root, 'diff', '--name-only', '--no-renames', '--no-ext-diff', '--no-relative', '-z', base, '--'),
    gitList(tree.root, 'ls-files', '-z', '--others', '--exclude-standard', '--exclude=node_modules', '--', ':/'),
  ]);
  if (!differing || !untracked)
    throw new UserError(`git cannot list the changes since ${base}. Run \`git diff ${base}\` to see why.`);
  const isWanted = (path: string) => tree.paths.has(path) || path.startsWith(`${FLOWS_FOLDER}/`);
  // A nested clone is named by its folder.
  const added = untracked.flatMap((path) => (path.endsWith('/') ? tree.filesIn(path) : isWanted(path) ? path : []));
  return [...differing.map((path) => tree.fromTop(path)), ...added];
}

/** Nothing, if the commit has no such file. `path` is from the project's root. */
export async function textAt(root: string, base: string | undefined, path: string): Promise<string | undefined> {
  const bytes = base && (await gitBytes(root, ['cat-file', 'blob', `${base}:./${path}`]));
  return bytes ? new TextDecoder().decode(bytes) : undefined;
}

/** The text of each flow at a commit, by name. */
export async function flowTextsAt(root: string, base: string | undefined): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  if (base === undefined) return texts;
  const unreadable = new UserError(`git cannot read the flows at ${base}.`);
  const lines = await gitList(root, 'ls-tree', '-z', base, '--', `${FLOWS_FOLDER}/`);
  if (!lines) throw unreadable;
  const blobs = lines.flatMap((line) => {
    const [, id, name] = /^\d+ blob (\w+)\t.*\/([^./][^/]*)\.json$/.exec(line) ?? [];
    return id && name ? [{ id, name }] : [];
  });
  const batch = await gitBytes(root, ['cat-file', '--batch=%(objectsize)'], blobs.map(({ id }) => `${id}\n`).join(''));
  let offset = 0;
  for (const { name } of blobs) {
    const start = (batch?.indexOf('\n', offset) ?? 0) + 1;
    const size = Number(batch?.toString('latin1', offset, start));
    if (!batch || Number.isNaN(size)) throw unreadable;
    texts.set(name, new TextDecoder().decode(batch.subarray(start, start + size)));
    offset = start + size + 1;
  }
  return texts;
}
