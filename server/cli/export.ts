import { existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { logPath } from '../../adapters/project.ts';
import { UserError } from '../../schema/user-error.ts';
import { openDatabase, readDatabase } from '../store/database.ts';
import { print, type Run } from './command.ts';

/** Only an earlier export may be replaced. A daemon's log, of any project, is in WAL mode, and an export never is. */
function checkIsExport(path: string): void {
  const { $client: client } = readDatabase(path);
  const isLog = client.pragma('journal_mode', { simple: true }) === 'wal';
  client.close();
  if (isLog) throw new UserError(`${path} is a project's log, not an export. Choose another name.`);
}

export const exportLog: Run = ({ root, args: [given = ''], options }) => {
  const path = resolve(given);
  const log = logPath(root);
  if (existsSync(path)) {
    const [target, source] = [statSync(path), statSync(log, { throwIfNoEntry: false })];
    if (target.ino === source?.ino && target.dev === source.dev) throw new UserError(`${given} is the log itself.`);
    if (target.size > 0) checkIsExport(path);
  }
  // A shard with no flows has no log, and its job must still hand in a file.
  const { $client: client } = existsSync(log) ? readDatabase(log) : openDatabase('');
  const draft = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    // It copies one state of a log that the daemon is still writing, and needs no file beside it.
    client.prepare('vacuum into ?').run(draft);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
  const { size } = statSync(path);
  print(options, { path, bytes: size }, `Wrote ${given} (${Math.ceil(size / 1024)} KB).`);
};
