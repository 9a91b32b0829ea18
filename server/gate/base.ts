// The commit that a change is held against, and what has changed since.
import { UserError } from '../../schema/user-error.ts';
import { FLOWS_FOLDER } from '../flows/flow-files.ts';
import { git, gitList } from './git.ts';
import type { WorkTree } from './work-tree.ts';

const commitOf = (root: string, ref: string) =>
  git(root, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`);

async function defaultBranch(root: string): Promise<string | undefined> {
  const patterns = ['HEAD', 'main', 'master'].map((name) => `refs/remotes/*/${name}`);
  const refs = (await git(root, 'for-each-ref', '--format=%(refname)', ...patterns))?.split('\n') ?? [];
  const endings = ['/origin/HEAD', '/origin/main', '/origin/master', '/HEAD', '/main', '/master'];
  return endings.flatMap((ending) => refs.filter((ref) => ref.endsWith(ending)))[0];
}

/** Where HEAD left a ref, so that what others have added there since is not taken for a deletion. */
async function branchPoint(root: string, ref: string): Promise<string | undefined> {
  const base = await git(root, 'merge-base', ref, 'HEAD');
  if (base) return base;
  // A shallow clone hides the parents of a pull request's merge commit, but the commit still names them.
  const [tip, head] = await Promise.all([commitOf(root, ref), git(root, 'cat-file', 'commit', 'HEAD')]);
  return head?.split('\n\n')[0]?.includes(`\nparent ${tip}\n`) ? tip : undefined;
}

/** Nothing, in a repository with no commit. With `mustBranchOff`, `HEAD` is no base: in CI it would hide every change. */
export async function findBase(
  root: string,
  since: string | undefined,
  mustBranchOff = false,
): Promise<string | undefined> {
  const ref = since === undefined ? await defaultBranch(root) : await commitOf(root, since);
  const base = ref && (await branchPoint(root, ref));
  if (base) return base;
  if (ref && since !== undefined) {
    // Histories that are whole, and share no commit, can only be held against each other.
    if ((await git(root, 'rev-parse', '--is-shallow-repository')) === 'false') return ref;
    throw new UserError(
      `This shallow clone does not show where HEAD branched off ${since}. Fetch the history: git fetch --unshallow, or fetch-depth: 0 in actions/checkout.`,
    );
  }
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
