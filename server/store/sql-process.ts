import { basename } from 'node:path';
import { Worker } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';
import { asData } from '../../schema/matching.ts';
import { messageOf } from '../../schema/user-error.ts';
import { readDatabase } from './database.ts';
import type { SqlRequest, SqlResult } from './sql.ts';
import { VIEWS } from './views.ts';

const MOST_RESULT_BYTES = 256 * 2 ** 20;
/** SQLite attaches no more. */
const MOST_ATTACHED = 10;
/** Space, comments and EXPLAIN QUERY PLAN. */
const PREAMBLE = /^(\s+|--[^\n]*|\/\*[^]*?\*\/|(explain|query|plan)\b)*/i;

/** Each view over all of the files, with a column `db` that names a row's file. Past SQLite's limit, the rows are copied. */
function joinFiles(paths: string[], sql: string): Sqlite.Database {
  const client = new Sqlite('');
  const names = Object.keys(VIEWS).filter((name) => new RegExp(String.raw`\b${name}\b`, 'i').test(sql));
  const isNameEnough = new Set(paths.map((path) => basename(path))).size === paths.length;
  const select = (name: string, path: string, index: number) =>
    `select *, '${(isNameEnough ? basename(path) : path).replaceAll("'", "''")}' as db from file${index}.${name}`;
  const isCopied = paths.length > MOST_ATTACHED;
  for (const [index, path] of paths.entries()) {
    client.prepare(`attach ? as file${index}`).run(path);
    if (!isCopied) continue;
    for (const name of names)
      client.exec(
        `${index === 0 ? `create table ${name} as` : `insert into main.${name}`} ${select(name, path, index)}`,
      );
    client.exec(`detach file${index}`);
  }
  if (isCopied) return client;
  for (const name of names)
    client.exec(
      `create temp view ${name} as ${paths.map((path, index) => select(name, path, index)).join(' union all ')}`,
    );
  return client;
}

function run({ paths, sql, maxRows }: SqlRequest): SqlResult {
  const [only, ...others] = paths.map((path) => readDatabase(path).$client);
  const client = only && others.length === 0 ? only : joinFiles(paths, sql);
  client.pragma('query_only = on');
  const refusal = new Error('Only statements that read rows, such as SELECT, are allowed.');
  // A pragma takes effect while it is prepared, even under EXPLAIN, and some answer with a row.
  if (!/^(select|with|values)\b/i.test(sql.replace(PREAMBLE, ''))) throw refusal;
  const statement = client.prepare<[], unknown[]>(sql);
  if (!statement.reader || !statement.readonly) throw refusal;

  const names = statement.columns().map(({ name }) => name);
  // A join can give two columns one name.
  const columns = names.map((name, index) => (names.indexOf(name) < index ? `${name}:${index}` : name));
  const rows: SqlResult['rows'] = [];
  let bytes = 0;
  for (const cells of statement.raw().safeIntegers().iterate()) {
    const plain = cells.map((cell) => (Buffer.isBuffer(cell) ? cell.toString('hex') : asData(cell)));
    bytes += plain.reduce<number>((sum, cell) => sum + (typeof cell === 'string' ? cell.length : 8), 0);
    if (rows.length === maxRows || bytes > MOST_RESULT_BYTES) return { columns, rows, truncated: true };
    rows.push(Object.fromEntries(columns.map((name, index) => [name, plain[index]])));
  }
  return { columns, rows, truncated: false };
}

// A thread of its own keeps the time, so that an endless query ends even if whoever asked has been killed.
const WATCHDOG = "setTimeout(() => process.kill(process.pid, 'SIGKILL'), require('node:worker_threads').workerData)";
new Worker(WATCHDOG, { eval: true, workerData: Number(process.argv[2]) }).unref();

process.on('message', (request: SqlRequest) => {
  try {
    process.send?.(run(request));
  } catch (error) {
    process.send?.({ error: messageOf(error) });
  }
});
