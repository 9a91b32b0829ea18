import { existsSync, statSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { drizzle, type BetterSQLite3Database } from 'drizzle-orm/better-sqlite3';
import { migrate } from 'drizzle-orm/better-sqlite3/migrator';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { packageFile } from '../../adapters/package-files.ts';
import { messageOf, UserError } from '../../schema/user-error.ts';

export type Db = BetterSQLite3Database & { $client: Sqlite.Database };

/** "RTCL", in the file's header. */
const APPLICATION_ID = 0x52_54_43_4c;
const MIGRATIONS = { migrationsFolder: packageFile('migrations') };

/** Whether the file has every migration. One from a newer version is refused. */
function isCurrent(client: Sqlite.Database, path: string): boolean {
  const isMigrated = client.prepare("select 1 from sqlite_schema where name = '__drizzle_migrations'").get();
  const applied = isMigrated
    ? Number(client.prepare('select max(created_at) from __drizzle_migrations').pluck().get())
    : 0;
  const known = readMigrationFiles(MIGRATIONS).at(-1)?.folderMillis ?? 0;
  if (applied > known)
    throw new UserError(`${path} was written by a newer version of Reticle. Upgrade Reticle to open it.`);
  return applied === known;
}

/** Opens a log for writing, creating or migrating it as needed. */
export function openDatabase(path: string): Db {
  const client = new Sqlite(path);
  try {
    const needsMigration = !isCurrent(client, path);
    client.pragma('auto_vacuum = incremental');
    client.pragma('journal_mode = wal');
    // In WAL mode this survives a killed process; only a power cut can lose the last commits.
    client.pragma('synchronous = normal');
    client.pragma('journal_size_limit = 16777216');
    const db = drizzle(client);
    if (needsMigration) {
      client.pragma(`application_id = ${APPLICATION_ID}`);
      migrate(db, MIGRATIONS);
    }
    return db;
  } catch (error) {
    client.close();
    throw error;
  }
}

/** Opens an existing log, or an export, for reading. Anything else is refused by name. */
export function readDatabase(path: string): Db {
  if (!existsSync(path)) throw new UserError(`There is no log at ${path}.`);
  let client: Sqlite.Database | undefined;
  try {
    client = new Sqlite(path, { readonly: true, fileMustExist: true });
    if (client.pragma('application_id', { simple: true }) !== APPLICATION_ID)
      throw new Error('it was not written by Reticle');
    isCurrent(client, path);
    // SQLite notices a file that is cut inside its last page only when a query reaches that page.
    if (statSync(path).size % Number(client.pragma('page_size', { simple: true })) !== 0)
      throw new Error('it is cut short');
    return drizzle(client);
  } catch (error) {
    client?.close();
    if (error instanceof UserError) throw error;
    // Even a reader of a live log makes files beside it.
    if (error instanceof Sqlite.SqliteError && /^SQLITE_(CANTOPEN|READONLY)/.test(error.code))
      throw new UserError(`${path} cannot be opened (${error.message}). Check its permissions and its folder's.`);
    throw new UserError(`${path} is not a Reticle log: ${messageOf(error)}.`);
  }
}
