// The files that git does not ignore, with those of the repositories inside this one.
import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { UserError } from '../../schema/user-error.ts';
import { git, gitList } from './git.ts';

const SUBMODULE = '160000';
const EXECUTABLE = '100755';

export interface Listed {
  path: string;
  isStagedExecutable?: boolean;
}

/** An exported log or a JUnit report that lies in the work tree is evidence, not source. */
function isOwnOutput(file: string): boolean {
  const head = Buffer.alloc(100);
  try {
    if (!statSync(file).isFile()) return false;
    const descriptor = openSync(file, 'r');
    readSync(descriptor, head);
    closeSync(descriptor);
  } catch {
    return false;
  }
  const text = head.toString('latin1');
  return /^SQLite format 3\0.{52}RTCL/s.test(text) || /^<\?xml .*\s*<testsuites name="reticle"/.test(text);
}

async function listInner(folder: string, path: string): Promise<Listed[]> {
  const inner = join(folder, path);
  // A submodule that is not checked out has no files.
  if (!existsSync(join(inner, '.git'))) return [];
  // Past a damaged `.git`, git finds the repository around it.
  const files = (await git(inner, 'rev-parse', '--show-prefix')) === '' ? await listFiles(inner) : undefined;
  if (!files) throw new UserError(`git cannot list the files of ${inner}. Run \`git status\` there to see why.`);
  return files.map((file) => ({ ...file, path: posix.join(path, file.path) }));
}

const storeOf = (folder: string) => git(folder, 'rev-parse', '--path-format=absolute', '--git-common-dir');

/** git names a nested clone only by its folder. Another work tree of this repository is a copy, and no part of this one. */
async function listUntracked(folder: string, path: string): Promise<Listed[]> {
  if (!path.endsWith('/')) return isOwnOutput(join(folder, path)) ? [] : [{ path }];
  const [ours, theirs] = await Promise.all([storeOf(folder), storeOf(join(folder, path))]);
  return ours === theirs ? [] : listInner(folder, path);
}

/** Nothing, outside a repository. */
export async function listFiles(folder: string): Promise<Listed[] | undefined> {
  const flags = ['-z', '--stage', '--others', '--exclude-standard', '--exclude=node_modules', '-t'];
  const lines = await gitList(folder, 'ls-files', ...flags, '--', ':/');
  const listed = lines?.map(async (line) => {
    if (line.startsWith('? ')) return listUntracked(folder, line.slice(2));
    const path = line.slice(line.indexOf('\t') + 1);
    return line.startsWith(SUBMODULE, 2)
      ? listInner(folder, path)
      : [{ path, isStagedExecutable: line.startsWith(EXECUTABLE, 2) }];
  });
  return listed && (await Promise.all(listed)).flat();
}

export async function walk(root: string): Promise<string[]> {
  const { glob } = await import('tinyglobby');
  const ignore = ['**/{node_modules,.git,.next,.nuxt,.svelte-kit,target}/**'];
  return (await glob('**', { cwd: root, dot: true, ignore })).filter((path) => !isOwnOutput(join(root, path)));
}
