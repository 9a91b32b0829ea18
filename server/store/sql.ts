import { fork } from 'node:child_process';
import { distFile } from '../../adapters/package-files.ts';
import { UserError } from '../../schema/user-error.ts';

const SQL_LIMIT_MS = 10_000;

export interface SqlRequest {
  paths: string[];
  sql: string;
  maxRows: number;
}

export interface SqlResult {
  columns: string[];
  rows: Record<string, unknown>[];
  truncated: boolean;
}

/** Runs a user's SQL read-only. better-sqlite3 cannot interrupt a statement, so it runs in a process that kills itself in time. */
export function runSql(request: SqlRequest, limitMs = SQL_LIMIT_MS): Promise<SqlResult> {
  const child = fork(distFile('sql-process.js'), [String(limitMs)], {
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  child.send(request);
  return new Promise((resolve, reject) => {
    child.once('message', (answer: SqlResult | { error: string }) => {
      child.disconnect();
      if ('error' in answer) reject(new UserError(answer.error));
      else resolve(answer);
    });
    child.once('error', reject);
    child.once('exit', () =>
      reject(
        new UserError(
          `The query was stopped: it ran past ${limitMs / 1000} s or out of memory. Narrow it with WHERE or LIMIT.`,
        ),
      ),
    );
  });
}
