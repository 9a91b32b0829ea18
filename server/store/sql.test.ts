import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { runSql } from './sql.ts';
import { openLog, scratchPath, ticks } from './testing/scratch-log.ts';
import { EXAMPLES, VIEWS } from './views.ts';

function logWith(count) {
  const path = scratchPath();
  const log = openLog(path);
  log.appendReported('s', 'd', ticks(1, count));
  return { path, client: log.db.$client };
}
const ask = (paths, sql, limitMs?) => runSql({ paths, sql, maxRows: 10 }, limitMs);

it('documents the columns that the views have, with examples that run', () => {
  const { client } = logWith(1);
  for (const [name, { columns }] of Object.entries(VIEWS))
    expect(
      client
        .prepare(`select * from ${name}`)
        .columns()
        .map((column) => column.name)
        .join(' '),
    ).toBe(columns);
  for (const sql of Object.values(EXAMPLES)) expect(client.prepare(sql).all()).toEqual([]);
});

it.each([2, 12])('reads %i files as one', async (count) => {
  const paths = Array.from({ length: count }, () => logWith(3).path);
  expect((await ask(paths, 'select count(*) as n, count(distinct db) as files from signals')).rows).toEqual([
    { n: count * 3, files: count },
  ]);
});

it('refuses every way to write or to open another file', async () => {
  const [{ path, client }, other] = [logWith(3), scratchPath()];
  for (const sql of [
    `attach '${other}' as x`,
    `vacuum into '${other}'`,
    '/* select */ pragma journal_mode = delete',
    'with x as (select 1) delete from file0.events returning seq',
    '-- a comment runs past\rselect\npragma table_info(events)',
    'explain pragma query_only = off',
    'select 1; delete from events',
  ])
    await expect(ask([path, logWith(1).path], sql)).rejects.toThrow(
      /Only statements that read|more than one statement/,
    );
  expect([existsSync(other), client.prepare('select count(*) from events').pluck().get()]).toEqual([false, 3]);
});

it('gives an integer that JavaScript would round as its digits, and explains a query', async () => {
  const paths = [logWith(1).path];
  expect((await ask(paths, 'select 1234567890123456789 as id, 2 as n')).rows).toEqual([
    { id: '1234567890123456789', n: 2 },
  ]);
  expect((await ask(paths, 'explain query plan select * from signals')).columns).toContain('detail');
});

it('stops a query at its time limit', async () => {
  const endless = 'with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from n';
  await expect(ask([logWith(1).path], endless, 300)).rejects.toThrow('The query was stopped');
});
